// How a log's kinds of record are declared.
import * as z from 'zod/mini';

/** The fields of each type of record. They are functions because making every schema would slow each command and hook. */
export type FactTable<Type extends string = string> = Readonly<Record<Type, () => z.core.$ZodShape>>;

/** Any one record of a table. */
export type FactOf<Table extends FactTable> = {
	[Type in keyof Table & string]: z.infer<z.ZodMiniObject<{type: z.ZodMiniLiteral<Type>} & ReturnType<Table[Type]>>>;
}[keyof Table & string];

/** The parser takes a record whose type is in the table, and gives nothing if its fields do not fit. */
export function makeFactParser<Fact extends {type: string}>(table: FactTable<Fact['type']>) {
	const schemas = new Map<string, z.ZodMiniType>();
	return (record: {type: Fact['type']}): Fact | undefined => {
		const schema = schemas.get(record.type) ?? z.object({type: z.literal(record.type), ...table[record.type]()});
		schemas.set(record.type, schema);
		return schema.safeParse(record).data as Fact | undefined;
	};
}
