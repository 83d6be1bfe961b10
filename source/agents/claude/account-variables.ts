// Which environment variables decide the account, the provider and the endpoint of a Claude Code.

const oneOf = (patterns: string) => new RegExp(`^(${patterns.trim().split(/\s+/).join('|')})$`);

const plain = oneOf(`CLAUDE_CONFIG_DIR FORKLINE_CLAUDE
	ANTHROPIC_(\\w+_)?(BASE_URL|MODEL|PROFILE|REGION|REGION_PREFIX|RESOURCE|SERVICE_TIER|CONFIG_DIR|TOKEN_FILE|ID)
	CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY|MANTLE|ANTHROPIC_AWS) CLAUDE_CODE_SKIP_\\w+_AUTH CLAUDE_CODE_OAUTH_SCOPES
	CLAUDE_CODE_(CLIENT_CERT|CLIENT_KEY|CERT_STORE) NODE_EXTRA_CA_CERTS (HTTPS?|NO)_PROXY (https?|no)_proxy
	AWS_(PROFILE|REGION|DEFAULT_REGION|CONFIG_FILE|SHARED_CREDENTIALS_FILE|ROLE_ARN|WEB_IDENTITY_TOKEN_FILE)
	CLOUD_ML_REGION VERTEX_REGION_\\w+ GOOGLE_(APPLICATION_CREDENTIALS|CLOUD_PROJECT) GCLOUD_PROJECT CLOUDSDK_CONFIG
	AZURE_(CLIENT_ID|TENANT_ID|CONFIG_DIR)`);

const secret = oneOf(`ANTHROPIC_(\\w+_)?(API_KEY|AUTH_TOKEN|IDENTITY_TOKEN|CUSTOM_HEADERS)
	CLAUDE_CODE_(OAUTH_TOKEN|OAUTH_REFRESH_TOKEN|CLIENT_KEY_PASSPHRASE)
	AWS_(ACCESS_KEY_ID|SECRET_ACCESS_KEY|SESSION_TOKEN|BEARER_TOKEN_BEDROCK) AZURE_CLIENT_SECRET`);

export const isSecret = (name: string) => secret.test(name);

export const selectsAccount = (name: string) => plain.test(name) || secret.test(name);

/** Whose secret a shell holds depends on these. */
export const saysWhoseSecret = (name: string) => name === 'CLAUDE_CONFIG_DIR' || name.endsWith('_BASE_URL');

/** Claude Code keeps this one from its tools and hooks. */
export const oauthToken = 'CLAUDE_CODE_OAUTH_TOKEN';

/** A shell may hold a cloud's keys for other work. They matter only if one of these switches is on. */
export function findProviderSwitches(name: string): string[] | undefined {
	if (name.startsWith('AZURE_')) return ['CLAUDE_CODE_USE_FOUNDRY'];
	if (!name.startsWith('AWS_')) return undefined;
	return ['CLAUDE_CODE_USE_BEDROCK', 'CLAUDE_CODE_USE_MANTLE', 'CLAUDE_CODE_USE_ANTHROPIC_AWS'];
}

/** An address loses its user, password and query. A proxy's may have no scheme, and a password may hold any character. */
export function withoutCredentials(name: string, value: string): string {
	if (!/_(URL|PROXY)$/i.test(name)) return value;
	return value.replace(/^([a-z][\w+.-]*:\/\/)?.*@/is, '$1').replace(/[?#].*/s, '');
}
