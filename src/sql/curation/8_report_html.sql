CREATE FUNCTION pdr_html_text(content text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN pg_catalog.replace(pg_catalog.replace(pg_catalog.replace(pg_catalog.replace(
    coalesce(content, ''), '&', '&amp;'), '<', '&lt;'), '>', '&gt;'), '"', '&quot;');
COMMENT ON FUNCTION pdr_html_text IS 'Support function of pdr_report_html';

-- A row of a table. Each letter of `kinds` is a cell's class: t for text, n for a number,
-- and - for a cell that is left out.
CREATE FUNCTION pdr_html_row(tag text, kinds text, VARIADIC cells text[]) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE RETURN (
  SELECT '<tr>' || pg_catalog.string_agg(
           pg_catalog.format('<%s class="%s">%s</%1$s>', tag, pg_catalog.substr(kinds, place::int, 1),
                             pdr_html_text(cell)), '' ORDER BY place) || E'</tr>\n'
  FROM pg_catalog.unnest(cells) WITH ORDINALITY c (cell, place)
  WHERE pg_catalog.substr(kinds, place::int, 1) <> '-');
COMMENT ON FUNCTION pdr_html_row IS 'Support function of pdr_report_html';

-- A value that was typed is shown as it was, and a computed one to about seven digits, unless that
-- would hide how it differs from a round number.
CREATE FUNCTION pdr_html_number(x float8) RETURNS text LANGUAGE sql STABLE STRICT PARALLEL SAFE
  RETURN CASE WHEN pg_catalog.length(x::text) > 12 AND pg_catalog.abs(x) BETWEEN 1e-30 AND 1e4
              THEN CASE WHEN pg_catalog.length(x::real::text) > 4 THEN x::real::text ELSE x::text END
              ELSE x::text END;
COMMENT ON FUNCTION pdr_html_number IS 'Support function of pdr_report_html';

CREATE FUNCTION pdr_html_style() RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN $css$
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff;
       max-width: 1200px; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.7rem; margin: 0 }
h2 { font-size: 1.15rem; margin: 2rem 0 .6rem }
p { margin: .4rem 0; color: #4a5565 }
.alert { color: #8a1c12; background: #fdeeec; padding: .6rem .8rem; border-radius: 6px }
.counts { display: flex; flex-wrap: wrap; gap: .75rem; margin: 1.2rem 0 0 }
.counts div { flex: 1 0 7rem; padding: .6rem .9rem; border: 1px solid #d9dee5; border-radius: 6px }
.counts dt { color: #4a5565 }
.counts dd { margin: 0; font-size: 1.5rem; font-weight: 600 }
.plots { display: grid; gap: 1rem;
         grid-template-columns: repeat(auto-fill, minmax(min(480px, 100%), 1fr)) }
figure { margin: 0 }
svg { width: 100%; height: auto }
.wide { overflow-x: auto }
table { width: 100%; border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .6rem; text-align: left; vertical-align: top; border-bottom: 1px solid #e6e9ee }
th { background: #f3f5f8; vertical-align: bottom; overflow-wrap: normal }
.t { min-width: 4rem }
.n { text-align: right; width: 1% }
td.n { white-space: nowrap }
$css$;
COMMENT ON FUNCTION pdr_html_style IS 'Support function of pdr_report_html';

CREATE FUNCTION pdr_report_html(watch text, findings int DEFAULT 100, plots int DEFAULT 50)
RETURNS text LANGUAGE plpgsql STABLE STRICT
SET search_path = pg_catalog, pg_temp SET extra_float_digits = 1 SET jit = off AS $$
#variable_conflict use_variable
DECLARE
  w @extschema@.pdr_watches := @extschema@.pdr_watch_named(watch);
  run @extschema@.pdr_runs;
  kinds text := format('nt%sn%snttntt', CASE WHEN w.group_by IS NULL THEN '-' ELSE 't' END,
                       CASE WHEN w.given IS NULL THEN '-' ELSE 'n' END);
  page text;
  pending bigint;
  models bigint;
BEGIN
  IF findings < 0 OR plots < 0 THEN
    RAISE invalid_parameter_value USING
      MESSAGE = format('the limit %s is out of range', least(findings, plots)),
      HINT = 'findings and plots must be 0 or more.';
  END IF;
  SELECT * INTO run FROM @extschema@.pdr_runs r
  WHERE (r.watch, r.owner) = (w.name, w.owner) ORDER BY r.id DESC LIMIT 1;

  page := format($html$<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>%1$s: findings</title>
<style>%s</style>
</head>
<body>
<h1>%1$s</h1>
<p>%3$s</p>
$html$, @extschema@.pdr_html_text(w.name), @extschema@.pdr_html_style(), @extschema@.pdr_html_text(concat(
    w.value, ' in ',
    coalesce((SELECT w.source::text FROM pg_class c WHERE c.oid = w.source), w.source_name),
    ', by ' || w.group_by, ', given ' || w.given, ', at level ', w.level,
    ', with ' || nullif(w.options::text, ''), '. ',
    coalesce(to_char(w.refreshed_at, '"Refreshed on "YYYY-MM-DD" at "HH24:MI TZ.'),
             'Not yet refreshed.'))));
  IF run.error IS NOT NULL THEN
    page := page || format(E'<p class="alert">The last refresh failed: %s</p>\n',
                           @extschema@.pdr_html_text(run.error));
  END IF;

  SELECT page || '<dl class="counts">' || string_agg(
           format('<div><dt>%s</dt><dd>%s</dd></div>', label, to_char(n, 'FM999,999,999,990')),
           '' ORDER BY place) || E'</dl>\n', max(counts[2] + counts[4])
  INTO page, pending
  FROM (SELECT ARRAY[(SELECT m.n FROM @extschema@.pdr_watch_models m WHERE m.watch_id = w.id AND m.whole),
                     count(*) FILTER (WHERE f.status = 'open'), run.n_new,
                     count(*) FILTER (WHERE f.status = 'error'),
                     count(*) FILTER (WHERE f.status = 'genuine'),
                     count(*) FILTER (WHERE f.status = 'resolved')]
        FROM @extschema@.pdr_findings f WHERE f.watch = watch) c (counts),
       unnest('{Values,Open,New in the last run,Errors to fix,Genuine,Resolved}'::text[], counts)
         WITH ORDINALITY t (label, n, place)
  WHERE n IS NOT NULL;

  SELECT count(*) INTO models FROM @extschema@.pdr_watch_models m WHERE m.watch_id = w.id;
  SELECT page || coalesce(E'<h2>Distributions</h2>\n' || CASE WHEN models > plots
           THEN format(E'<p>The %s largest of %s.</p>\n', plots, models) ELSE '' END
           || CASE WHEN w.given IS NULL THEN '' ELSE '<p>The points are unusual as pairs. The findings '
                || E'are the values that are unusual for their own given.</p>\n' END
           || '<div class="plots">' || string_agg(
             '<figure>' || coalesce(@extschema@.pdr_plot(m.model, m.title, w.value),
                                    @extschema@.pdr_plot(m.model2d, m.title, w.value, w.given))
             || E'</figure>\n', '' ORDER BY m.whole DESC, m.n DESC, m.grp) || E'</div>\n', '')
  INTO page
  FROM (SELECT m.*, CASE WHEN m.whole THEN 'All rows' ELSE coalesce(m.grp, 'No group') END AS title
        FROM @extschema@.pdr_watch_models m WHERE m.watch_id = w.id
        ORDER BY m.whole DESC, m.n DESC, m.grp LIMIT plots) m;

  SELECT page || E'<h2>Worst findings</h2>\n' || coalesce(
           format(E'<p>%s of the %s that are open or still to be fixed.</p>\n', count(*),
                  to_char(pending, 'FM999,999,999,990'))
           || '<div class="wide"><table><thead>'
           || @extschema@.pdr_html_row('th', kinds, 'Priority', 'Key', 'Group', 'Value', 'Given',
                'Suggestion', 'Reason', '95% of values', 'Same value', 'Status', 'Note')
           || '</thead><tbody>' || string_agg(
             @extschema@.pdr_html_row('td', kinds, coalesce(f.priority::text, 'new'), f.key, f.grp,
               @extschema@.pdr_html_number(f.value), @extschema@.pdr_html_number(f.given),
               @extschema@.pdr_html_number(f.suggestion), f.reason,
               @extschema@.pdr_html_number(lower(f.mpr95)::float8) || ' to '
                 || @extschema@.pdr_html_number(upper(f.mpr95)::float8)
                 || CASE WHEN f.mpr95 @> range_merge(f.mpr95) THEN '' ELSE ', with gaps' END,
               f.same_value::text, f.status, f.note),
             '' ORDER BY f.priority NULLS FIRST, f.distance DESC, f.key) || E'</tbody></table></div>\n',
           format(E'<p>%s are open or still to be fixed.</p>\n',
                  coalesce(nullif(pending, 0)::text, 'None')))
  INTO page
  FROM (SELECT * FROM @extschema@.pdr_findings f WHERE f.watch = watch AND f.status IN ('open', 'error')
        ORDER BY f.priority NULLS FIRST, f.distance DESC, f.key LIMIT findings) f;
  RETURN page || E'</body>\n</html>';
END $$;
COMMENT ON FUNCTION pdr_report_html
  IS 'A watch as one self-contained page: counts, plots and the worst findings';
