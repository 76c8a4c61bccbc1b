-- Models as release 0.1.0 stored them, in format version 1. Every later release must read them.
-- Add to this list, and never change it.
CREATE TEMP TABLE stored (name text, model pdr_model);
COPY stored FROM STDIN;
whole numbers	UERSAVGT9Ilkv/26PmgacmJhVywAAABkAYCAgICAgICAgAEAAAAA
decimals, counts and options	UERSAX3oomV9zSjdsBQB0PFu/FcANmFkanVzdD0xLjUsIGxvd2VyX2xpbWl0PTAuMjUsIHVwcGVyX2xpbWl0PTksIHNjYWxlPWxvZ7GY2wFHBPmBgICAgICAgAEBAHx8fHx8fHx8fHx8fHx8fHx8fHx8fHx8fHx8fHx8fHx8fHx8fHx8fHx8fHx8fHx8fHx8fHx8fHx8fHx8fHx8fAMHAAAaAAA/AAB8AADXAABWAQD/AQDYAgDnAwAyBQC/BgCUCAC3CgAuDQD/DwAwEwDHFgDKGgA/HwAsJACXKQCGLwD/NQAIPQCnRADiTAC/VQBEXwB3aQBedAD/fwBgjACHmQB6pwA/tgDcxQBX1gC25wD/+QA4DQFnIQGSNgG/TAH0YwE3fAGOlQH/rwGQywFH6AEqBgI/JQKMRQIXZwLmiQL/rQJo0wIn+gJCIgO/SwOkdgP3ogO+0AP//wPAMAQBfHx8fHx8fAMHYwTalgQ/zAQ8AwXXOwUWdgX/sQU=
any doubles	UERSAbBPswfqjUmnbVzHoyYsMSYADWJhbmR3aWR0aD0wLjUBBgDe7tDQx+GMDwgAAAAAAAAAAGuVuFLAmQ5ANDMzMzMz0z8AAAAAAAAAAP7//////+8/Fy1EVPshGQABAAAAAAEA
only invalid	UERSAQicEKdiE+upxZOXenz6KI8AAAEA
with cut-offs	UERSASocehbS9k5C7PRBg9TikrmYAlBEQwGHMK6VBCyJbyvfH2jKaoGkmpmZmZmZqT8AAAAAAMByQP///////+//////////738BAAAAAAAAIkAAAAAAAEByQAb////////v/wAAAAAAABhAAAAAAAAAHEAAAAAAAAAcQAAAAAAAACBAAAAAAAAAIEAAAAAAAFByQAAAAAAAUHJAAAAAAABgckAAAAAAAGByQAAAAAAAcHJA////////7397FK5H4XqEPwAAAAAAwHJA////////7//////////vfwEAAAAAAAAIQAAAAAAAoHJABAAAAAAAAPA/AAAAAAAA8D8AAAAAAAAAQAAAAAAAAABAAAAAAACwckAAAAAAALByQAAAAAAAwHJAAAAAAADAckAAAKwCAYCAgICAgICAgAEAAAAAAAAAAAAA
\.
\pset format unaligned
SELECT name, pdr_model_options(model), n, n_invalid, n_distinct, min, median, max, mpr50
FROM stored, pdr_summary(model);
SELECT model = (SELECT pdr_fit(x) FROM generate_series(1, 100) x) AS same_as_a_new_fit FROM stored LIMIT 1;
SELECT x, pdr_flag(model, x), pdr_flag(model, x, 0.01) FROM stored, unnest('{-9,2,8,9,150.5}'::float8[]) x
WHERE name = 'with cut-offs';
SELECT model = (SELECT pdr_fit(x) FROM generate_series(1, 300) x) AS same_as_a_new_fit
FROM stored WHERE name = 'with cut-offs';
