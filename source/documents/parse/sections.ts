/**
 * What each section is called in English, Spanish, Portuguese, French, German, Italian, Dutch, Polish, Turkish,
 * Russian, Ukrainian, Vietnamese, Indonesian, Chinese, Japanese and Korean. Case and accents do not count.
 */
export const sectionTitles = {
	objective: [
		'objective, objectives, goal, goals',
		'objetivo, objetivos, meta, resumen, resumo, contexto, objectif, objectifs, contexte, ziel, ziele, zielsetzung',
		'zusammenfassung, kontext, obiettivo, obiettivi, contesto, doel, cel, cele, amaç, hedef, цель, цели, задача, мета',
		'mục tiêu, tujuan, 目标, 目標, 目的, 任务目标, 背景, 概述, 概要, ゴール, 목표, 목적, 개요',
	].join(', '),
	'key-decisions': [
		'decisions, key decisions, decisions made',
		'decisiones, decisiones clave, decisiones tomadas, decisões, decisões-chave, decisões tomadas, decisões principais',
		'décisions clés, décisions prises, entscheidungen, wichtige entscheidungen, decisioni, decisioni chiave, beslissingen',
		'decyzje, kluczowe decyzje, kararlar, решения, ключевые решения, принятые решения, рішення, quyết định, keputusan',
		'决策, 决定, 关键决策, 关键决定, 重要决策, 決策, 關鍵決策, 決定事項, 主な決定事項, 重要な決定, 결정 사항, 주요 결정, 주요 결정 사항',
	].join(', '),
	'current-state': [
		'current state, current status, what was done',
		'estado, estado actual, progreso, estado atual, situação atual, progresso, état, état actuel, avancement, stand',
		'aktueller stand, aktueller status, fortschritt, stato, stato attuale, huidige status, stan, obecny stan, aktualny stan',
		'mevcut durum, состояние, текущее состояние, текущий статус, что сделано, поточний стан, trạng thái hiện tại',
		'status saat ini, 当前状态, 当前进度, 现状, 进度, 已完成, 目前狀態, 當前狀態, 現状, 現在の状態, 現在の状況, 進捗, 현재 상태, 진행 상황',
	].join(', '),
	references: [
		'references, key files, relevant files',
		'referencias, archivos, archivos clave, archivos relevantes, arquivos, arquivos relevantes, fichiers, fichiers clés',
		'referenzen, verweise, dateien, wichtige dateien, riferimenti, verwijzingen, bestanden, odnośniki, pliki, kaynaklar',
		'referanslar, ссылки, файлы, ключевые файлы, посилання, tham khảo, tài liệu tham khảo, referensi',
		'参考, 参考资料, 引用, 相关文件, 关键文件, 參考, 參考資料, 参照, 参考資料, 関連ファイル, 참고, 참조, 참고 자료, 관련 파일',
	].join(', '),
	constraints: [
		'constraints, gotchas',
		'restricciones, principios, reglas, restrições, regras, contraintes, principes, règles, einschränkungen, regeln',
		'randbedingungen, rahmenbedingungen, vincoli, regole, beperkingen, ograniczenia, zasady, kısıtlar, kısıtlamalar',
		'ограничения, правила, принципы, обмеження, ràng buộc, batasan',
		'约束, 约束条件, 限制, 原则, 注意事项, 約束, 原則, 制約, 制約事項, 制約と原則, 注意事項, 注意点, 제약, 제약 사항, 제약 조건, 주의 사항',
	].join(', '),
	'open-threads': [
		'open threads, open questions, open issues, known issues, blockers',
		'pendientes, temas abiertos, temas pendientes, tareas pendientes, preguntas abiertas, problemas conocidos, pendências',
		'questões em aberto, em aberto, points ouverts, questions ouvertes, points en suspens, offene punkte, offene fragen',
		'questioni aperte, punti aperti, open punten, otwarte kwestie, açık konular, открытые вопросы, известные проблемы',
		'відкриті питання, vấn đề còn mở, masalah terbuka, 待办, 待办事项, 未决问题, 未解决问题, 未解决的问题, 遗留问题, 已知问题',
		'待辦事項, 未解決, 未解決の問題, 未解決事項, 課題, 残課題, 미해결 문제, 미해결 사항, 남은 작업',
	].join(', '),
	'immediate-next-step': [
		'next step, next steps, next actions, immediate next step, immediate next steps, what to do next, up next',
		'where to go next, where we go next, where to go from here, where we go from here, where to go on, what comes next',
		'próximos pasos, próximo paso, siguientes pasos, siguiente paso, pasos siguientes, próximo paso inmediato',
		'siguiente paso inmediato, próximos passos, próximo passo, próximo passo imediato, próximas etapas',
		'prochaines étapes, prochaine étape, étapes suivantes, étape suivante, nächste schritte, nächster schritt',
		'prossimi passi, prossimo passo, volgende stappen, volgende stap, następne kroki, kolejne kroki, sonraki adımlar',
		'следующие шаги, следующий шаг, дальнейшие шаги, что дальше, наступні кроки, bước tiếp theo, các bước tiếp theo',
		'langkah selanjutnya, 下一步, 下一步计划, 下一步行动, 下一步工作, 后续步骤, 接下来, 後續步驟, 下一步計畫',
		'次のステップ, 次の手順, 次のアクション, 次にやること, 次の作業, 다음 단계, 다음 작업, 다음 할 일',
	].join(', '),
	verification: [
		'verification, how to verify, verification questions',
		'verificación, validación, comprobación, verificação, validação, überprüfung, verifikation, verifizierung, prüfung',
		'verifica, verificatie, weryfikacja, doğrulama, проверка, верификация, перевірка, xác minh, verifikasi',
		'验证, 验证方法, 验证问题, 驗證, 検証, 検証方法, 確認方法, 검증, 검증 방법',
	].join(', '),
};

/** The eight sections, each with a pattern for the headings, in plain form, that other people's handoffs give it. */
export const sections = {
	objective: {
		heading: 'OBJECTIVE',
		aliases:
			/^(objectives?|goals?|purpose|mission|intent|aim|tasks?$|(current|original|primary) (task|goal|request)|summary|overview|context|background|problem|tl dr|what we (are|re|were) |scope|acceptance criteria|definition of done)/,
	},
	'key-decisions': {
		heading: 'KEY DECISIONS',
		aliases:
			/^((\w+ ){0,2}decisions?|rationale|(key )?(learnings|findings)|lessons|failed approaches|what (worked|didn ?t|did not|failed|was tried)|dead ends)/,
	},
	'current-state': {
		heading: 'CURRENT STATE',
		aliases:
			/^((current |project |work )?(state|status|progress)|done|completed|accomplish|work (done|completed)|what (was|s|is|has been|i|we) (done|did|completed)|where (we|things|i) (?!go )|in progress|(recent )?changes)/,
	},
	references: {
		heading: 'REFERENCES',
		aliases: /^((\w+ )?(references?|files)|links|resources|sources|artifacts|pointers|read first|key locations)/,
	},
	constraints: {
		heading: 'CONSTRAINTS & PRINCIPLES',
		aliases:
			/^((\w+ )?constraints?|principles|rules|conventions|guardrails|gotchas|warnings|caveats|pitfalls|(user )?preferences|do not|don ?t)/,
	},
	'open-threads': {
		heading: 'OPEN THREADS',
		aliases:
			/^(open( |$)|(known )?(issues|gaps|problems)|blockers?|blocked|unresolved|outstanding|pending|remaining|not yet done|to ?dos?( |$)|risks|loose ends)/,
	},
	'immediate-next-step': {
		heading: 'IMMEDIATE NEXT STEP',
		aliases: /^((\w+ )?next( |$)|what s next|action items|(how to )?(resume|continue)|start here|follow ups?)/,
	},
	verification: {
		heading: 'VERIFICATION',
		aliases: /^(verif(y|ication)|validation|how to (verify|test)|testing|test plan|sanity checks?)/,
	},
};

export type Section = keyof typeof sections;

export const sectionNames = Object.keys(sections) as Section[];

/** A heading without its case, numbering, emoji and punctuation. */
export const plainHeading = (text: string) =>
	text
		.normalize('NFKC')
		.toLowerCase()
		.replace(/\p{Cf}/gu, '')
		.replace(/[^\p{L}]+/gu, ' ')
		.trim();

/** People leave accents out as often as they type them. */
const titleKey = (text: string) => plainHeading(text.normalize('NFD').replace(/\p{M}/gu, '').replaceAll('ı', 'i'));

let sectionsByTitle: Map<string, Section> | undefined;

function findByTitle(text: string): Section | undefined {
	sectionsByTitle ??= new Map(
		sectionNames.flatMap(name => sectionTitles[name].split(', ').map(title => [titleKey(title), name] as const)),
	);
	return sectionsByTitle.get(titleKey(text));
}

/** What parts a heading such as "Where to go on: next steps" or "下一步 (Next)". */
const phraseBreak = /[:：(（/|—–、,&]| - | (?:and|y|e|et|und|en|и) |[与和]/;
const longestHeading = 200;

/** A heading names a section by how it starts in English, or by a whole phrase of it in any known language. */
export function matchSection(heading: string): Section | undefined {
	const start = heading.slice(0, longestHeading);
	const plain = plainHeading(start);
	const inEnglish = sectionNames.find(name => sections[name].aliases.test(plain));
	return findByTitle(start) ?? inEnglish ?? start.split(phraseBreak).map(findByTitle).find(Boolean);
}
