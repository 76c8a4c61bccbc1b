-- What scripts/demo shows. It needs a table entries (id, method, rfree, clashscore, completeness).
\pset footer off
\pset title 'The wrong cells of the whole table: the worst of each column and kind'
SELECT DISTINCT ON (column_name, kind) count(*) OVER (PARTITION BY column_name, kind) AS cells, key, message
FROM pdr_audit('entries') ORDER BY column_name, kind, priority;

\pset title 'Most Probable Ranges of Rfree'
SELECT method, count(rfree) AS n, mpr_interval(rfree) AS half, mpr_interval(rfree, 0.95) AS most,
       round(pdr_rank(0.35) WITHIN GROUP (ORDER BY rfree)::numeric, 4) AS "rank of 0.35"
FROM entries GROUP BY method ORDER BY n DESC;

\pset title 'The least probable values of Rfree'
SELECT method, id, rfree, round(rank::numeric, 6) AS rank
FROM (SELECT *, row_number() OVER (PARTITION BY method ORDER BY rank, id) AS place
      FROM (SELECT method, id, rfree, pdr_rank(rfree) OVER (PARTITION BY method) AS rank
            FROM entries) ranked) placed
WHERE place <= 4 ORDER BY method, place;

\pset title 'Percent of clashscores flagged at level 0.05'
SELECT method, round(100 * avg(pdr::int), 1) AS pdr, round(100 * avg(z::int), 1) AS "Z-score"
FROM (SELECT method, pdr_flag(clashscore) OVER w AS pdr,
             abs(clashscore - avg(clashscore) OVER w) > 1.96 * stddev(clashscore) OVER w AS z
      FROM entries WINDOW w AS (PARTITION BY method)) flags
GROUP BY method ORDER BY method;

\pset title 'Completeness: what a curator should look at first'
SELECT priority, key, grp, value, suggestion, reason
FROM pdr_report('entries', 'id', 'completeness', group_by => 'method') LIMIT 6;
\pset title

SELECT pdr_watch('completeness', 'entries', 'id', 'completeness', group_by => 'method',
                 options => pdr_options(lower_limit => 0, upper_limit => 100)) AS done \gset
CALL pdr_refresh('completeness');
