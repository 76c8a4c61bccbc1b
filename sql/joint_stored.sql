-- Models of two columns as release 0.1.0 stored them, in format version 1. Every later release must
-- read them. Add to this list, and never change it.
CREATE TEMP TABLE stored (name text, model pdr_model2d);
COPY stored FROM STDIN;
whole numbers	UEQyAeVkf5pMtDZ7DU2My7gQDxEAACdQRFIB9tTAR423lCCT2x8aUSpbhwAAAEYBgICAgICAgICAAQAAAAAsUERSAXPXRi8BI0RPaE5xc/fswaIAAAAEAf//////////fwEAAAABAQkTExMBAQMCAgMBAAEDAgIDAQABAwICAwEAAQMCAgMBAAEDAgIDAQABAwICAwEAAQMCAgMBAAEDAgIDAQABAwICAwEAAQABAwICAwEAAA==
decimals, repeats and options	UEQyAdQeBscoWOlGCojM0CF+9mYpbG93ZXJfbGltaXQ9MC4xLCBzY2FsZT1sb2csIGJhbmR3aWR0aF95PTIULVBEUgHGyuo4zsuG1IyD8SDl1uuQAAAABAOYgICAgICAgIABAQAYGBgBAgICAipQRFIBT94saV2XUnBf2EMAGIyIOAAAAAMC8P////////9/AQAJCQEDAwMBAAECAAECAAECAAECAQYGBQUGBgYFBgYGBQ==
any doubles on a circle	UEQyAaLwVC6plpalyUCyy0yb7TAKcGVyaW9kPTM2MABMUERSAX5eOIiJqgWwxxG89+RJv/wAAAAFAP7//////+fMPwgAAAAAAAAAACvmcItocmZA7EbTyJIPCUDn0rurBD5dAP//////IyAAAExQRFIBGAxfMXgNWp4f8K4SitKrmgAAAAUA/v//////3rw/CAAAAAAAAAAA//////8jIADn0rurBD5dAOxG08iSDwlAK+Zwi2hyZkAAAQQDAgEAAA==
only invalid	UEQyAf2HMI6S7GR+TQ0Gv9C0tjAAARhQRFIBKjOBbtfgw3Pb5WPHNyILZQAAAAAYUERSASozgW7X4MNz2+VjxzciC2UAAAAA
\.
\pset format unaligned
SELECT name, options, n, n_invalid, n_distinct, round(bandwidth_y::numeric, 4) AS bandwidth_y
FROM stored, pdr_summary2d(model);
SELECT name, model = fresh AS same_as_a_new_fit FROM stored JOIN (
  SELECT 'whole numbers', pdr_fit(point(i, i * i % 7)) FROM generate_series(1, 70) i
  UNION ALL
  SELECT 'decimals, repeats and options',
         pdr_fit(point(i % 5 / 4.0, i % 3 - 1.5), pdr_options(bandwidth_y => 2, lower_limit => 0.1, scale => 'log'))
  FROM generate_series(1, 100) i
  UNION ALL
  SELECT 'any doubles on a circle', pdr_fit(point(x, -x), pdr_options(period => 360))
  FROM unnest(ARRAY[pi(), -179, 179, 1e-310, 720.5]) x
) fits (name, fresh) USING (name) ORDER BY name;
