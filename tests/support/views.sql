-- Views for tests, which name tracks by their `::` path below the run's root track.
CREATE VIEW tracks AS
  WITH RECURSIVE tree(id, path, depth) AS (
    SELECT id, '', 0 FROM track WHERE parent_id IS NULL
    UNION ALL
    SELECT track.id, iif(depth = 0, '', path || '::') || track.name, depth + 1
    FROM track JOIN tree ON track.parent_id = tree.id)
  SELECT id, path, depth FROM tree;

CREATE PERFETTO TABLE track_paths AS SELECT id, path FROM tracks;

CREATE VIEW all_slices AS
  SELECT slice.id, path, name, ts, dur, depth, track_id, arg_set_id,
         extract_arg(arg_set_id, 'debug.object') AS object
  FROM slice JOIN track_paths ON track_id = track_paths.id;

-- Instants that mark a trace's edges, an unfinished run, or an object that no stay shows.
CREATE VIEW notices AS
  SELECT * FROM all_slices
  WHERE dur = 0 AND (path IN ('not recorded', 'ending', 'ends') OR path GLOB '*::not recorded' OR path GLOB '*::ends');

CREATE VIEW timeline AS SELECT * FROM all_slices WHERE id NOT IN (SELECT id FROM notices);

CREATE VIEW samples AS
  SELECT counter.id, path, ts, value FROM counter JOIN track_paths ON track_id = track_paths.id;

CREATE VIEW arrows AS
  SELECT source.path AS from_path, source.ts AS from_ts, source.object AS from_object,
         target.path AS to_path, target.ts AS to_ts, target.object AS to_object
  FROM flow JOIN timeline source ON slice_out = source.id JOIN timeline target ON slice_in = target.id;
