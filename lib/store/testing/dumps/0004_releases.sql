SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA indexloom;
CREATE SCHEMA indexloom_queue;
CREATE TYPE indexloom_queue.job_spec AS (
	identifier text,
	payload json,
	queue_name text,
	run_at timestamp with time zone,
	max_attempts smallint,
	job_key text,
	priority smallint,
	flags text[]
);
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE indexloom_queue._private_jobs (
    id bigint NOT NULL,
    job_queue_id integer,
    task_id integer NOT NULL,
    payload json DEFAULT '{}'::json NOT NULL,
    priority smallint DEFAULT 0 NOT NULL,
    run_at timestamp with time zone DEFAULT now() NOT NULL,
    attempts smallint DEFAULT 0 NOT NULL,
    max_attempts smallint DEFAULT 25 NOT NULL,
    last_error text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    key text,
    locked_at timestamp with time zone,
    locked_by text,
    revision integer DEFAULT 0 NOT NULL,
    flags jsonb,
    is_available boolean GENERATED ALWAYS AS (((locked_at IS NULL) AND (attempts < max_attempts))) STORED NOT NULL,
    CONSTRAINT jobs_key_check CHECK (((length(key) > 0) AND (length(key) <= 512))),
    CONSTRAINT jobs_max_attempts_check CHECK ((max_attempts >= 1))
);
CREATE FUNCTION indexloom_queue.add_job(identifier text, payload json DEFAULT NULL::json, queue_name text DEFAULT NULL::text, run_at timestamp with time zone DEFAULT NULL::timestamp with time zone, max_attempts integer DEFAULT NULL::integer, job_key text DEFAULT NULL::text, priority integer DEFAULT NULL::integer, flags text[] DEFAULT NULL::text[], job_key_mode text DEFAULT 'replace'::text) RETURNS indexloom_queue._private_jobs
    LANGUAGE plpgsql
    AS $$
declare
  v_job "indexloom_queue"._private_jobs;
begin
  if (job_key is null or job_key_mode is null or job_key_mode in ('replace', 'preserve_run_at')) then
    select * into v_job
    from "indexloom_queue".add_jobs(
      ARRAY[(
        identifier,
        payload,
        queue_name,
        run_at,
        max_attempts::smallint,
        job_key,
        priority::smallint,
        flags
      )::"indexloom_queue".job_spec],
      (job_key_mode = 'preserve_run_at')
    )
    limit 1;
    return v_job;
  elsif job_key_mode = 'unsafe_dedupe' then
    -- Ensure all the tasks exist
    insert into "indexloom_queue"._private_tasks as tasks (identifier)
    values (add_job.identifier)
    on conflict do nothing;
    -- Ensure all the queues exist
    if add_job.queue_name is not null then
      insert into "indexloom_queue"._private_job_queues as job_queues (queue_name)
      values (add_job.queue_name)
      on conflict do nothing;
    end if;
    -- Insert job, but if one already exists then do nothing, even if the
    -- existing job has already started (and thus represents an out-of-date
    -- world state). This is dangerous because it means that whatever state
    -- change triggered this add_job may not be acted upon (since it happened
    -- after the existing job started executing, but no further job is being
    -- scheduled), but it is useful in very rare circumstances for
    -- de-duplication. If in doubt, DO NOT USE THIS.
    insert into "indexloom_queue"._private_jobs as jobs (
      job_queue_id,
      task_id,
      payload,
      run_at,
      max_attempts,
      key,
      priority,
      flags
    )
      select
        job_queues.id,
        tasks.id,
        coalesce(add_job.payload, '{}'::json),
        coalesce(add_job.run_at, now()),
        coalesce(add_job.max_attempts::smallint, 25::smallint),
        add_job.job_key,
        coalesce(add_job.priority::smallint, 0::smallint),
        (
          select jsonb_object_agg(flag, true)
          from unnest(add_job.flags) as item(flag)
        )
      from "indexloom_queue"._private_tasks as tasks
      left join "indexloom_queue"._private_job_queues as job_queues
      on job_queues.queue_name = add_job.queue_name
      where tasks.identifier = add_job.identifier
    on conflict (key)
      -- Bump the updated_at so that there's something to return
      do update set
        revision = jobs.revision + 1,
        updated_at = now()
      returning *
      into v_job;
    if v_job.revision = 0 then
      perform pg_notify('jobs:insert', '{"r":' || random()::text || ',"count":1}');
    end if;
    return v_job;
  else
    raise exception 'Invalid job_key_mode value, expected ''replace'', ''preserve_run_at'' or ''unsafe_dedupe''.' using errcode = 'GWBKM';
  end if;
end;
$$;
CREATE FUNCTION indexloom_queue.add_jobs(specs indexloom_queue.job_spec[], job_key_preserve_run_at boolean DEFAULT false) RETURNS SETOF indexloom_queue._private_jobs
    LANGUAGE plpgsql
    AS $$
begin
  -- Ensure all the tasks exist
  insert into "indexloom_queue"._private_tasks as tasks (identifier)
  select distinct spec.identifier
  from unnest(specs) spec
  on conflict do nothing;
  -- Ensure all the queues exist
  insert into "indexloom_queue"._private_job_queues as job_queues (queue_name)
  select distinct spec.queue_name
  from unnest(specs) spec
  where spec.queue_name is not null
  on conflict do nothing;
  -- Ensure any locked jobs have their key cleared - in the case of locked
  -- existing job create a new job instead as it must have already started
  -- executing (i.e. it's world state is out of date, and the fact add_job
  -- has been called again implies there's new information that needs to be
  -- acted upon).
  update "indexloom_queue"._private_jobs as jobs
  set
    key = null,
    attempts = jobs.max_attempts,
    updated_at = now()
  from unnest(specs) spec
  where spec.job_key is not null
  and jobs.key = spec.job_key
  and is_available is not true;
  -- WARNING: this count is not 100% accurate; 'on conflict' clause will cause it to be an overestimate
  perform pg_notify('jobs:insert', '{"r":' || random()::text || ',"count":' || array_length(specs, 1)::text || '}');
  -- TODO: is there a risk that a conflict could occur depending on the
  -- isolation level?
  return query insert into "indexloom_queue"._private_jobs as jobs (
    job_queue_id,
    task_id,
    payload,
    run_at,
    max_attempts,
    key,
    priority,
    flags
  )
    select
      job_queues.id,
      tasks.id,
      coalesce(spec.payload, '{}'::json),
      coalesce(spec.run_at, now()),
      coalesce(spec.max_attempts, 25),
      spec.job_key,
      coalesce(spec.priority, 0),
      (
        select jsonb_object_agg(flag, true)
        from unnest(spec.flags) as item(flag)
      )
    from unnest(specs) spec
    inner join "indexloom_queue"._private_tasks as tasks
    on tasks.identifier = spec.identifier
    left join "indexloom_queue"._private_job_queues as job_queues
    on job_queues.queue_name = spec.queue_name
  on conflict (key) do update set
    job_queue_id = excluded.job_queue_id,
    task_id = excluded.task_id,
    payload =
      case
      when json_typeof(jobs.payload) = 'array' and json_typeof(excluded.payload) = 'array' then
        (jobs.payload::jsonb || excluded.payload::jsonb)::json
      else
        excluded.payload
      end,
    max_attempts = excluded.max_attempts,
    run_at = (case
      when job_key_preserve_run_at is true and jobs.attempts = 0 then jobs.run_at
      else excluded.run_at
    end),
    priority = excluded.priority,
    revision = jobs.revision + 1,
    flags = excluded.flags,
    -- always reset error/retry state
    attempts = 0,
    last_error = null,
    updated_at = now()
  where jobs.locked_at is null
  returning *;
end;
$$;
CREATE FUNCTION indexloom_queue.complete_jobs(job_ids bigint[]) RETURNS SETOF indexloom_queue._private_jobs
    LANGUAGE sql
    AS $$
  delete from "indexloom_queue"._private_jobs as jobs
    where id = any(job_ids)
    and (
      locked_at is null
    or
      locked_at < now() - interval '4 hours'
    )
    returning *;
$$;
CREATE FUNCTION indexloom_queue.force_unlock_workers(worker_ids text[]) RETURNS void
    LANGUAGE sql
    AS $$
update "indexloom_queue"._private_jobs as jobs
set locked_at = null, locked_by = null
where locked_by = any(worker_ids);
update "indexloom_queue"._private_job_queues as job_queues
set locked_at = null, locked_by = null
where locked_by = any(worker_ids);
$$;
CREATE FUNCTION indexloom_queue.permanently_fail_jobs(job_ids bigint[], error_message text DEFAULT NULL::text) RETURNS SETOF indexloom_queue._private_jobs
    LANGUAGE sql
    AS $$
  update "indexloom_queue"._private_jobs as jobs
    set
      last_error = coalesce(error_message, 'Manually marked as failed'),
      attempts = max_attempts,
      updated_at = now()
    where id = any(job_ids)
    and (
      locked_at is null
    or
      locked_at < NOW() - interval '4 hours'
    )
    returning *;
$$;
CREATE FUNCTION indexloom_queue.remove_job(job_key text) RETURNS indexloom_queue._private_jobs
    LANGUAGE plpgsql STRICT
    AS $$
declare
  v_job "indexloom_queue"._private_jobs;
begin
  -- Delete job if not locked
  delete from "indexloom_queue"._private_jobs as jobs
    where key = job_key
    and (
      locked_at is null
    or
      locked_at < NOW() - interval '4 hours'
    )
  returning * into v_job;
  if not (v_job is null) then
    perform pg_notify('jobs:insert', '{"r":' || random()::text || ',"count":-1}');
    return v_job;
  end if;
  -- Otherwise prevent job from retrying, and clear the key
  update "indexloom_queue"._private_jobs as jobs
  set
    key = null,
    attempts = jobs.max_attempts,
    updated_at = now()
  where key = job_key
  returning * into v_job;
  return v_job;
end;
$$;
CREATE FUNCTION indexloom_queue.reschedule_jobs(job_ids bigint[], run_at timestamp with time zone DEFAULT NULL::timestamp with time zone, priority integer DEFAULT NULL::integer, attempts integer DEFAULT NULL::integer, max_attempts integer DEFAULT NULL::integer) RETURNS SETOF indexloom_queue._private_jobs
    LANGUAGE sql
    AS $$
  update "indexloom_queue"._private_jobs as jobs
    set
      run_at = coalesce(reschedule_jobs.run_at, jobs.run_at),
      priority = coalesce(reschedule_jobs.priority::smallint, jobs.priority),
      attempts = coalesce(reschedule_jobs.attempts::smallint, jobs.attempts),
      max_attempts = coalesce(reschedule_jobs.max_attempts::smallint, jobs.max_attempts),
      updated_at = now()
    where id = any(job_ids)
    and (
      locked_at is null
    or
      locked_at < NOW() - interval '4 hours'
    )
    returning *;
$$;
CREATE TABLE indexloom.accounts (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    user_id uuid NOT NULL,
    account_id text NOT NULL,
    provider_id text NOT NULL,
    password text,
    access_token text,
    refresh_token text,
    id_token text,
    scope text,
    access_token_expires_at timestamp with time zone,
    refresh_token_expires_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE indexloom.alert_deliveries (
    id bigint NOT NULL,
    webhook_id uuid NOT NULL,
    subject text NOT NULL,
    summary text NOT NULL,
    body text NOT NULL,
    status text DEFAULT 'pending'::text NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    error text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    next_attempt_at timestamp with time zone DEFAULT now() NOT NULL,
    leased_until timestamp with time zone
);
CREATE SEQUENCE indexloom.alert_deliveries_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE indexloom.alert_deliveries_id_seq OWNED BY indexloom.alert_deliveries.id;
CREATE TABLE indexloom.api_keys (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    role text NOT NULL,
    prefix text NOT NULL,
    token_hash text NOT NULL,
    created_by text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    last_used_at timestamp with time zone,
    expires_at timestamp with time zone
);
CREATE TABLE indexloom.audit_events (
    id bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    subject text NOT NULL,
    subject_id text,
    detail text
);
CREATE SEQUENCE indexloom.audit_events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE indexloom.audit_events_id_seq OWNED BY indexloom.audit_events.id;
CREATE TABLE indexloom.comparisons (
    run_id bigint NOT NULL,
    scope text NOT NULL,
    document_id text NOT NULL,
    entry text,
    key text,
    indexed_hash text,
    source_hash text
);
CREATE TABLE indexloom.connections (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    settings json NOT NULL,
    secret_keys json NOT NULL,
    sealed_secrets text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE indexloom.doubts (
    pipeline_id uuid NOT NULL,
    address text NOT NULL,
    index_name text NOT NULL,
    document_id text NOT NULL COLLATE pg_catalog."C",
    entry text NOT NULL,
    key text NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    round integer DEFAULT 0 NOT NULL
);
CREATE TABLE indexloom.drift (
    id bigint NOT NULL,
    run_id bigint NOT NULL,
    destination text NOT NULL,
    entry text NOT NULL,
    kind text NOT NULL,
    document_id text NOT NULL,
    key text,
    differences json NOT NULL
);
CREATE SEQUENCE indexloom.drift_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE indexloom.drift_id_seq OWNED BY indexloom.drift.id;
CREATE TABLE indexloom.firing_alerts (
    webhook_id uuid NOT NULL,
    pipeline_id uuid NOT NULL,
    kind text NOT NULL,
    since timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE indexloom.generations (
    id bigint NOT NULL,
    pipeline_id uuid NOT NULL,
    run_id bigint NOT NULL,
    version integer NOT NULL,
    destination text NOT NULL,
    address text NOT NULL,
    index_name text NOT NULL,
    token text NOT NULL,
    staging_name text,
    state text NOT NULL,
    sweep boolean DEFAULT false NOT NULL,
    plan json NOT NULL,
    unsure_until timestamp with time zone,
    rebuild_reason text,
    fingerprint text,
    cursors json,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    current_at timestamp with time zone,
    stale_since timestamp with time zone,
    loss text,
    origin json,
    columns json DEFAULT '[]'::json NOT NULL,
    warnings json DEFAULT '[]'::json NOT NULL,
    pass_reason text,
    pass_owed_since timestamp with time zone,
    pass_marks integer DEFAULT 0 NOT NULL,
    passed_at timestamp with time zone,
    ledger_stamp text,
    unfollowed json DEFAULT '[]'::json NOT NULL,
    comparison json,
    progress json,
    documents bigint,
    counted_at timestamp with time zone,
    strangers bigint DEFAULT 0 NOT NULL,
    kept_settings json,
    settings_drift json DEFAULT '[]'::json NOT NULL,
    verdict json,
    request json,
    swap json,
    tuning json,
    tuned_from integer,
    replaced_by integer,
    keep_until timestamp with time zone,
    has_rejected boolean DEFAULT false NOT NULL,
    declined json,
    tests json,
    load_ms bigint
);
CREATE SEQUENCE indexloom.generations_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE indexloom.generations_id_seq OWNED BY indexloom.generations.id;
CREATE TABLE indexloom.index_owners (
    address text NOT NULL,
    index_name text NOT NULL,
    pipeline_id uuid NOT NULL,
    written boolean DEFAULT false NOT NULL,
    mapped boolean DEFAULT true NOT NULL
);
CREATE TABLE indexloom.known_columns (
    pipeline_id uuid NOT NULL,
    tables json NOT NULL
);
CREATE TABLE indexloom.ledger (
    generation_id bigint NOT NULL,
    run_id bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    hash uuid,
    document_id text NOT NULL COLLATE pg_catalog."C",
    entry text NOT NULL,
    key text NOT NULL,
    cause text NOT NULL
);
CREATE TABLE indexloom.leftover_slots (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    pipeline_name text NOT NULL,
    slot text NOT NULL,
    publication text NOT NULL,
    source_id text NOT NULL,
    address text,
    database text,
    sealed_connection text,
    retained_bytes bigint,
    measured_at timestamp with time zone,
    unread_since timestamp with time zone,
    looked_at timestamp with time zone DEFAULT now() NOT NULL,
    shared boolean NOT NULL,
    obstacle text,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE indexloom.links (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    kind text NOT NULL,
    token_hash text NOT NULL,
    email text,
    role text NOT NULL,
    created_by text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE indexloom.migrations (
    id integer NOT NULL,
    hash text NOT NULL,
    created_at bigint
);
CREATE SEQUENCE indexloom.migrations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE indexloom.migrations_id_seq OWNED BY indexloom.migrations.id;
CREATE TABLE indexloom.option_secrets (
    id uuid NOT NULL,
    sealed_value text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE indexloom.pending_keys (
    revision bigint NOT NULL,
    "position" bigint NOT NULL,
    generation_id bigint NOT NULL,
    entry text NOT NULL,
    key text NOT NULL,
    key_hash text NOT NULL,
    repeat_at timestamp with time zone,
    changed_at timestamp with time zone DEFAULT now() NOT NULL,
    cause text DEFAULT 'change'::text NOT NULL
);
CREATE SEQUENCE indexloom.pending_keys_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE indexloom.pending_keys_position_seq OWNED BY indexloom.pending_keys."position";
CREATE SEQUENCE indexloom.pending_keys_revision_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE indexloom.pending_keys_revision_seq OWNED BY indexloom.pending_keys.revision;
CREATE TABLE indexloom.pipeline_versions (
    pipeline_id uuid NOT NULL,
    version integer NOT NULL,
    definition json NOT NULL,
    connection_ids json NOT NULL,
    author text NOT NULL,
    note text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    comments json
);
CREATE TABLE indexloom.pipelines (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    version integer NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE indexloom.ranges (
    id bigint NOT NULL,
    run_id bigint NOT NULL,
    generation_id bigint NOT NULL,
    entry text NOT NULL,
    after text,
    up_to text,
    shared boolean NOT NULL,
    worker_id text,
    leased_until timestamp with time zone,
    attempt integer DEFAULT 0 NOT NULL,
    done boolean DEFAULT false NOT NULL,
    written bigint DEFAULT 0 NOT NULL,
    rejected bigint DEFAULT 0 NOT NULL
);
CREATE SEQUENCE indexloom.ranges_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE indexloom.ranges_id_seq OWNED BY indexloom.ranges.id;
CREATE TABLE indexloom.rejections (
    id bigint NOT NULL,
    pipeline_id uuid NOT NULL,
    run_id bigint NOT NULL,
    generation_id bigint NOT NULL,
    destination text NOT NULL,
    entry text NOT NULL,
    key text NOT NULL,
    key_hash text NOT NULL,
    document_id text NOT NULL,
    code text NOT NULL,
    reason text NOT NULL,
    field text,
    document text,
    earlier_version_stays boolean NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    hash uuid
);
CREATE SEQUENCE indexloom.rejections_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE indexloom.rejections_id_seq OWNED BY indexloom.rejections.id;
CREATE TABLE indexloom.run_events (
    id bigint NOT NULL,
    run_id bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    level text NOT NULL,
    message text NOT NULL,
    phase text,
    detail text
);
CREATE SEQUENCE indexloom.run_events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE indexloom.run_events_id_seq OWNED BY indexloom.run_events.id;
CREATE TABLE indexloom.run_targets (
    id bigint NOT NULL,
    run_id bigint NOT NULL,
    destination text NOT NULL,
    entry text NOT NULL,
    index_name text NOT NULL,
    status text DEFAULT 'running'::text NOT NULL,
    phase text DEFAULT 'preparing'::text NOT NULL,
    error json,
    confirmed boolean DEFAULT true NOT NULL,
    expected bigint,
    read bigint DEFAULT 0 NOT NULL,
    written bigint DEFAULT 0 NOT NULL,
    rejected bigint DEFAULT 0 NOT NULL,
    deleted bigint DEFAULT 0 NOT NULL,
    bytes bigint DEFAULT 0 NOT NULL,
    source_ms bigint DEFAULT 0 NOT NULL,
    engine_ms bigint DEFAULT 0 NOT NULL,
    missing bigint DEFAULT 0 NOT NULL,
    stale bigint DEFAULT 0 NOT NULL,
    extra bigint DEFAULT 0 NOT NULL,
    settings bigint DEFAULT 0 NOT NULL,
    skipped bigint DEFAULT 0 NOT NULL,
    mended bigint DEFAULT 0 NOT NULL
);
CREATE SEQUENCE indexloom.run_targets_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE indexloom.run_targets_id_seq OWNED BY indexloom.run_targets.id;
CREATE TABLE indexloom.runs (
    id bigint NOT NULL,
    pipeline_id uuid NOT NULL,
    version integer NOT NULL,
    mode text NOT NULL,
    options json DEFAULT '{}'::json NOT NULL,
    status text DEFAULT 'queued'::text NOT NULL,
    phase text DEFAULT 'queued'::text NOT NULL,
    request text,
    foreground boolean DEFAULT false NOT NULL,
    worker_id text,
    attempt integer DEFAULT 0 NOT NULL,
    trigger text NOT NULL,
    started_by text NOT NULL,
    error json,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    started_at timestamp with time zone,
    finished_at timestamp with time zone,
    idle_ms bigint DEFAULT 0 NOT NULL
);
CREATE SEQUENCE indexloom.runs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE indexloom.runs_id_seq OWNED BY indexloom.runs.id;
CREATE TABLE indexloom.samples (
    id bigint NOT NULL,
    run_id bigint NOT NULL,
    pipeline_id uuid NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    documents bigint DEFAULT 0 NOT NULL,
    lag_ms bigint,
    backlog bigint,
    retained_wal_bytes bigint,
    skipped bigint DEFAULT 0 NOT NULL,
    mended bigint DEFAULT 0 NOT NULL
);
CREATE SEQUENCE indexloom.samples_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE indexloom.samples_id_seq OWNED BY indexloom.samples.id;
CREATE TABLE indexloom.schedules (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    pipeline_id uuid NOT NULL,
    mode text NOT NULL,
    cron text NOT NULL,
    time_zone text NOT NULL,
    enabled boolean NOT NULL,
    next_at timestamp with time zone NOT NULL,
    last_tick_at timestamp with time zone,
    skip_reason text,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE indexloom.sessions (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    user_id uuid NOT NULL,
    token text NOT NULL,
    ip_address text,
    user_agent text,
    expires_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE indexloom.sign_in_attempts (
    scope text NOT NULL,
    count integer NOT NULL,
    reset_at timestamp with time zone NOT NULL
);
CREATE TABLE indexloom.streams (
    pipeline_id uuid NOT NULL,
    source_id text NOT NULL,
    slot text NOT NULL,
    publication text NOT NULL,
    address text,
    database text,
    sealed_connection text,
    retained_bytes bigint,
    measured_at timestamp with time zone,
    unread_since timestamp with time zone,
    looked_at timestamp with time zone DEFAULT now() NOT NULL,
    install json,
    acknowledged bigint,
    last_commit_position bigint,
    last_commit_time bigint
);
CREATE TABLE indexloom.users (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    email text NOT NULL,
    email_verified boolean DEFAULT false NOT NULL,
    image text,
    role text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE indexloom.webhooks (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    host text NOT NULL,
    sealed_url text NOT NULL,
    sealed_secret text NOT NULL,
    kinds json NOT NULL,
    lag_seconds integer NOT NULL,
    wal_megabytes integer NOT NULL,
    enabled boolean NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE indexloom.workers (
    id text NOT NULL,
    host text NOT NULL,
    pid integer NOT NULL,
    foreground boolean NOT NULL,
    pool_id text,
    memory_bytes bigint DEFAULT 0 NOT NULL,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    heartbeat_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE indexloom_queue._private_job_queues (
    id integer NOT NULL,
    queue_name text NOT NULL,
    locked_at timestamp with time zone,
    locked_by text,
    is_available boolean GENERATED ALWAYS AS ((locked_at IS NULL)) STORED NOT NULL,
    CONSTRAINT job_queues_queue_name_check CHECK ((length(queue_name) <= 128))
);
CREATE TABLE indexloom_queue._private_known_crontabs (
    identifier text NOT NULL,
    known_since timestamp with time zone NOT NULL,
    last_execution timestamp with time zone
);
CREATE TABLE indexloom_queue._private_tasks (
    id integer NOT NULL,
    identifier text NOT NULL,
    CONSTRAINT tasks_identifier_check CHECK ((length(identifier) <= 128))
);
ALTER TABLE indexloom_queue._private_job_queues ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME indexloom_queue.job_queues_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE VIEW indexloom_queue.jobs AS
 SELECT jobs.id,
    job_queues.queue_name,
    tasks.identifier AS task_identifier,
    jobs.priority,
    jobs.run_at,
    jobs.attempts,
    jobs.max_attempts,
    jobs.last_error,
    jobs.created_at,
    jobs.updated_at,
    jobs.key,
    jobs.locked_at,
    jobs.locked_by,
    jobs.revision,
    jobs.flags
   FROM ((indexloom_queue._private_jobs jobs
     JOIN indexloom_queue._private_tasks tasks ON ((tasks.id = jobs.task_id)))
     LEFT JOIN indexloom_queue._private_job_queues job_queues ON ((job_queues.id = jobs.job_queue_id)));
ALTER TABLE indexloom_queue._private_jobs ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME indexloom_queue.jobs_id_seq1
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE indexloom_queue.migrations (
    id integer NOT NULL,
    ts timestamp with time zone DEFAULT now() NOT NULL,
    breaking boolean DEFAULT false NOT NULL
);
ALTER TABLE indexloom_queue._private_tasks ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME indexloom_queue.tasks_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
ALTER TABLE ONLY indexloom.alert_deliveries ALTER COLUMN id SET DEFAULT nextval('indexloom.alert_deliveries_id_seq'::regclass);
ALTER TABLE ONLY indexloom.audit_events ALTER COLUMN id SET DEFAULT nextval('indexloom.audit_events_id_seq'::regclass);
ALTER TABLE ONLY indexloom.drift ALTER COLUMN id SET DEFAULT nextval('indexloom.drift_id_seq'::regclass);
ALTER TABLE ONLY indexloom.generations ALTER COLUMN id SET DEFAULT nextval('indexloom.generations_id_seq'::regclass);
ALTER TABLE ONLY indexloom.migrations ALTER COLUMN id SET DEFAULT nextval('indexloom.migrations_id_seq'::regclass);
ALTER TABLE ONLY indexloom.pending_keys ALTER COLUMN revision SET DEFAULT nextval('indexloom.pending_keys_revision_seq'::regclass);
ALTER TABLE ONLY indexloom.pending_keys ALTER COLUMN "position" SET DEFAULT nextval('indexloom.pending_keys_position_seq'::regclass);
ALTER TABLE ONLY indexloom.ranges ALTER COLUMN id SET DEFAULT nextval('indexloom.ranges_id_seq'::regclass);
ALTER TABLE ONLY indexloom.rejections ALTER COLUMN id SET DEFAULT nextval('indexloom.rejections_id_seq'::regclass);
ALTER TABLE ONLY indexloom.run_events ALTER COLUMN id SET DEFAULT nextval('indexloom.run_events_id_seq'::regclass);
ALTER TABLE ONLY indexloom.run_targets ALTER COLUMN id SET DEFAULT nextval('indexloom.run_targets_id_seq'::regclass);
ALTER TABLE ONLY indexloom.runs ALTER COLUMN id SET DEFAULT nextval('indexloom.runs_id_seq'::regclass);
ALTER TABLE ONLY indexloom.samples ALTER COLUMN id SET DEFAULT nextval('indexloom.samples_id_seq'::regclass);
INSERT INTO indexloom.accounts VALUES ('60cb2589-2421-428b-902c-03cc9530e6c9', '34939d84-5594-4899-a79c-832d0020b814', '34939d84-5594-4899-a79c-832d0020b814', 'credential', '50c8f4c8eca75753aee6b275bf8de486:e819b7d9167b4cafd7a471849e5b7615e6b452ad14dedb1c2603b461253e93173632baeeda13ba1a762a39f4a7599af573866a4d79928ef1e0a2a973b3c248b6', NULL, NULL, NULL, NULL, NULL, NULL, '2026-12-30 02:14:58.546295+00', '2026-12-30 02:14:58.546295+00');
INSERT INTO indexloom.alert_deliveries VALUES (1, '8219f004-40f1-4539-8c9a-fbf14982155f', '6d3848ba-ac7c-49ef-86f2-d8d00298990d rejections', 'books: 1 document was rejected, so search lacks or misstates it.', '{"text":"🔴 books: 1 document was rejected, so search lacks or misstates it.","event":"firing","kind":"rejections","pipeline":{"id":"6d3848ba-ac7c-49ef-86f2-d8d00298990d","name":"books"},"message":"1 document was rejected, so search lacks or misstates it.","at":"2026-12-30T02:15:04.017Z"}', 'pending', 0, NULL, '2026-12-30 02:15:04.017631+00', '2026-12-30 02:15:04.017631+00', NULL);
INSERT INTO indexloom.alert_deliveries VALUES (2, '8219f004-40f1-4539-8c9a-fbf14982155f', '6d3848ba-ac7c-49ef-86f2-d8d00298990d drift', 'books: Verify #5 found 1 document that differs from the source.', '{"text":"🔴 books: Verify #5 found 1 document that differs from the source.","event":"firing","kind":"drift","pipeline":{"id":"6d3848ba-ac7c-49ef-86f2-d8d00298990d","name":"books"},"message":"Verify #5 found 1 document that differs from the source.","at":"2026-12-30T02:15:04.017Z"}', 'pending', 0, NULL, '2026-12-30 02:15:04.017631+00', '2026-12-30 02:15:04.017631+00', NULL);
INSERT INTO indexloom.alert_deliveries VALUES (3, '8219f004-40f1-4539-8c9a-fbf14982155f', '6d4479cf-e040-4401-a0e6-19a8a305e5c2 failure', 'no engine: Full load #4 failed. "opensearch" and "typesense" would both write no_engine_books on the same server.', '{"text":"🔴 no engine: Full load #4 failed. \"opensearch\" and \"typesense\" would both write no_engine_books on the same server.","event":"firing","kind":"failure","pipeline":{"id":"6d4479cf-e040-4401-a0e6-19a8a305e5c2","name":"no engine"},"message":"Full load #4 failed. \"opensearch\" and \"typesense\" would both write no_engine_books on the same server.","at":"2026-12-30T02:15:04.017Z"}', 'pending', 0, NULL, '2026-12-30 02:15:04.017631+00', '2026-12-30 02:15:04.017631+00', NULL);
INSERT INTO indexloom.alert_deliveries VALUES (4, '8219f004-40f1-4539-8c9a-fbf14982155f', 'bd44dfbe-7b4b-4db9-be83-08e226f73421 failure', 'stops at a bad row: Full load #3 failed. A document was rejected, and the pipeline is set to stop at the first one.', '{"text":"🔴 stops at a bad row: Full load #3 failed. A document was rejected, and the pipeline is set to stop at the first one.","event":"firing","kind":"failure","pipeline":{"id":"bd44dfbe-7b4b-4db9-be83-08e226f73421","name":"stops at a bad row"},"message":"Full load #3 failed. A document was rejected, and the pipeline is set to stop at the first one.","at":"2026-12-30T02:15:04.017Z"}', 'pending', 0, NULL, '2026-12-30 02:15:04.017631+00', '2026-12-30 02:15:04.017631+00', NULL);
INSERT INTO indexloom.alert_deliveries VALUES (5, '8219f004-40f1-4539-8c9a-fbf14982155f', 'bd44dfbe-7b4b-4db9-be83-08e226f73421 rejections', 'stops at a bad row: 1 document was rejected, so search lacks or misstates it.', '{"text":"🔴 stops at a bad row: 1 document was rejected, so search lacks or misstates it.","event":"firing","kind":"rejections","pipeline":{"id":"bd44dfbe-7b4b-4db9-be83-08e226f73421","name":"stops at a bad row"},"message":"1 document was rejected, so search lacks or misstates it.","at":"2026-12-30T02:15:04.017Z"}', 'pending', 0, NULL, '2026-12-30 02:15:04.017631+00', '2026-12-30 02:15:04.017631+00', NULL);
INSERT INTO indexloom.alert_deliveries VALUES (6, '8219f004-40f1-4539-8c9a-fbf14982155f', 'd4d0c08a-3264-489b-8696-a7aedaffb8a0 failure', 'wrong password: Full load #1 failed. Postgres refused the user name or password: password authentication failed for user "postgres"', '{"text":"🔴 wrong password: Full load #1 failed. Postgres refused the user name or password: password authentication failed for user \"postgres\"","event":"firing","kind":"failure","pipeline":{"id":"d4d0c08a-3264-489b-8696-a7aedaffb8a0","name":"wrong password"},"message":"Full load #1 failed. Postgres refused the user name or password: password authentication failed for user \"postgres\"","at":"2026-12-30T02:15:04.017Z"}', 'pending', 0, NULL, '2026-12-30 02:15:04.017631+00', '2026-12-30 02:15:04.017631+00', NULL);
INSERT INTO indexloom.api_keys VALUES ('2eb41200-4d44-4625-933f-6bfddba7ab9f', 'viewer', 'viewer', 'ilk_Rl3UQc', '8f6e6e26cca7ec4095f1ccec3be0f3c94933526587e733f47658fd7524dbb97c', 'command line', '2026-12-30 02:14:53.051421+00', NULL, NULL);
INSERT INTO indexloom.api_keys VALUES ('8d4f0d3c-4632-4cd2-8652-3d6a61354058', 'admin', 'admin', 'ilk_3T_Idq', '2289a7d6725c4ca1edb4c39112c36a84c7051c4a7b74d992dc67046ac29837d0', 'command line', '2026-12-30 02:14:53.06696+00', '2026-12-30 02:14:58.894+00', NULL);
INSERT INTO indexloom.api_keys VALUES ('e442fad2-f162-476c-9fee-a985cd18c0fd', 'editor', 'editor', 'ilk_YFeFM0', '50b4c7b15c5934ceac97f1df976e0e3204c376d61f9e18639b4da518fa4a5cc7', 'command line', '2026-12-30 02:14:53.060114+00', '2026-12-30 02:15:01.506+00', NULL);
INSERT INTO indexloom.audit_events VALUES (1, '2026-12-30 02:14:53.051421+00', 'command line', 'key.create', 'viewer', '2eb41200-4d44-4625-933f-6bfddba7ab9f', 'as viewer');
INSERT INTO indexloom.audit_events VALUES (2, '2026-12-30 02:14:53.060114+00', 'command line', 'key.create', 'editor', 'e442fad2-f162-476c-9fee-a985cd18c0fd', 'as editor');
INSERT INTO indexloom.audit_events VALUES (3, '2026-12-30 02:14:53.06696+00', 'command line', 'key.create', 'admin', '8d4f0d3c-4632-4cd2-8652-3d6a61354058', 'as admin');
INSERT INTO indexloom.audit_events VALUES (4, '2026-12-30 02:14:58.546295+00', 'admin@example.com', 'user.set_up', 'admin@example.com', '34939d84-5594-4899-a79c-832d0020b814', 'as admin, by a link from command line');
INSERT INTO indexloom.audit_events VALUES (5, '2026-12-30 02:14:58.904659+00', 'key admin', 'invitation.create', 'viewer@example.com', NULL, 'as viewer');
INSERT INTO indexloom.audit_events VALUES (6, '2026-12-30 02:14:59.248922+00', 'key admin', 'connection.create', 'library', '3d4693da-c9d0-4e3e-a203-f483a19600ff', 'postgres');
INSERT INTO indexloom.audit_events VALUES (7, '2026-12-30 02:14:59.320594+00', 'key admin', 'connection.create', 'search', '9f615ec9-d803-4684-9e41-04834d8e66ae', 'meilisearch');
INSERT INTO indexloom.audit_events VALUES (8, '2026-12-30 02:14:59.385292+00', 'key admin', 'connection.create', 'locked library', '7efe5a6b-0cf9-41f9-a911-0950fe1fc89d', 'postgres');
INSERT INTO indexloom.audit_events VALUES (9, '2026-12-30 02:14:59.407781+00', 'key admin', 'connection.create', 'meilisearch', '348a33a4-cb7b-4f39-a612-101cc24531e1', 'meilisearch');
INSERT INTO indexloom.audit_events VALUES (10, '2026-12-30 02:14:59.422665+00', 'key admin', 'connection.create', 'opensearch', 'e1362df8-e433-4298-af70-24d3b4c2126a', 'opensearch');
INSERT INTO indexloom.audit_events VALUES (11, '2026-12-30 02:14:59.447012+00', 'key admin', 'connection.create', 'typesense', '9dccb15c-3e4f-409e-8dcc-19030e756b06', 'typesense');
INSERT INTO indexloom.audit_events VALUES (12, '2026-12-30 02:14:59.475138+00', 'key admin', 'connection.create', 'referenced', 'f266bdb6-762b-4035-a1cd-7b57c723cc59', 'meilisearch');
INSERT INTO indexloom.audit_events VALUES (13, '2026-12-30 02:14:59.504397+00', 'key admin', 'connection.create', 'out', '159b9345-af4a-49ed-8fe4-986a71ed0534', 'stdout');
INSERT INTO indexloom.audit_events VALUES (14, '2026-12-30 02:14:59.551842+00', 'key admin', 'webhook.create', 'on call', '8219f004-40f1-4539-8c9a-fbf14982155f', '127.0.0.1:45821');
INSERT INTO indexloom.audit_events VALUES (15, '2026-12-30 02:15:01.55298+00', 'key editor', 'pipeline.create', 'books', '6d3848ba-ac7c-49ef-86f2-d8d00298990d', 'version 1');
INSERT INTO indexloom.audit_events VALUES (16, '2026-12-30 02:15:01.646136+00', 'key editor', 'pipeline.save', 'books', '6d3848ba-ac7c-49ef-86f2-d8d00298990d', 'version 2');
INSERT INTO indexloom.audit_events VALUES (17, '2026-12-30 02:15:01.682312+00', 'key admin', 'pipeline.create', 'embeds', 'c0d3d40f-c887-4a4b-a908-58eaf3320ff8', 'version 1');
INSERT INTO indexloom.audit_events VALUES (18, '2026-12-30 02:15:01.861416+00', 'key editor', 'schedule.create', 'books', 'ae5c720a-e5af-4cea-a501-c56fe5338178', 'verify at 0 3 29 2 * (UTC)');
INSERT INTO indexloom.audit_events VALUES (19, '2026-12-30 02:15:01.919903+00', 'key editor', 'pipeline.create', 'stops at a bad row', 'bd44dfbe-7b4b-4db9-be83-08e226f73421', 'version 1');
INSERT INTO indexloom.audit_events VALUES (20, '2026-12-30 02:15:01.99336+00', 'key editor', 'pipeline.create', 'wrong password', 'd4d0c08a-3264-489b-8696-a7aedaffb8a0', 'version 1');
INSERT INTO indexloom.audit_events VALUES (21, '2026-12-30 02:15:02.051814+00', 'key editor', 'run.start', 'wrong password', '1', 'Full load #1');
INSERT INTO indexloom.audit_events VALUES (22, '2026-12-30 02:15:02.067895+00', 'key editor', 'run.start', 'books', '2', 'Full load #2');
INSERT INTO indexloom.audit_events VALUES (23, '2026-12-30 02:15:02.161742+00', 'key editor', 'pipeline.create', 'no engine', '6d4479cf-e040-4401-a0e6-19a8a305e5c2', 'version 1');
INSERT INTO indexloom.audit_events VALUES (24, '2026-12-30 02:15:02.113221+00', 'key editor', 'run.start', 'stops at a bad row', '3', 'Full load #3');
INSERT INTO indexloom.audit_events VALUES (25, '2026-12-30 02:15:02.25214+00', 'key editor', 'run.start', 'no engine', '4', 'Full load #4');
INSERT INTO indexloom.audit_events VALUES (26, '2026-12-30 02:15:03.755822+00', 'key editor', 'run.start', 'books', '5', 'Verify #5');
INSERT INTO indexloom.audit_events VALUES (27, '2026-12-30 02:15:04.118752+00', 'key editor', 'run.start', 'books', '6', 'Live sync #6');
INSERT INTO indexloom.audit_events VALUES (28, '2026-12-30 02:15:06.526111+00', 'key editor', 'run.pause', 'books', '6', 'Live sync #6');
INSERT INTO indexloom.audit_events VALUES (29, '2026-12-30 02:15:06.955407+00', 'key editor', 'run.start', 'books', '7', 'Verify #7');
INSERT INTO indexloom.comparisons VALUES (7, 'search', 'rowdata-1', NULL, NULL, 'hash', NULL);
INSERT INTO indexloom.connections VALUES ('3d4693da-c9d0-4e3e-a203-f483a19600ff', 'library', '{"type":"postgres","url":"postgres://postgres@127.0.0.1:16772/test_7c49975848"}', '["url"]', 'v1.jaLjpxKoAa2yR7hj.b_oIug9EA5h3EEBm3tBkFA.UU--4d7ttF8jQrq5DrGH1XwC5CDGHyiUNquChQCMtfJce_8hlZO4mqrDDWthO_jGvsHUB1QBSDJ82NZR3cR0MDd2OGOPUxGrSGdyB1i3b5EPIWF4E8Ml3YKLL81Wyd8EAJEbX6F5kQI6YBtWoB5qEJpWapuTA2pGXo0kOTX5', '2026-12-30 02:14:59.248922+00', '2026-12-30 02:14:59.248922+00');
INSERT INTO indexloom.connections VALUES ('9f615ec9-d803-4684-9e41-04834d8e66ae', 'search', '{"type":"meilisearch","url":"http://127.0.0.1:26360"}', '["apiKey"]', 'v1.yPXx-D697icWWR0X.V9LN0woXlD69BYXdgBIYFA.EsFh0Lbt0EVzVSS_jMuSXbDSDv1ok6T_V1vWuK9WuJOHSaInRCL0S8WYS_Smg_VcLGjSswY90M1rKzsvnPC_MLfNAfS7B2dc3GaHU64', '2026-12-30 02:14:59.320594+00', '2026-12-30 02:14:59.320594+00');
INSERT INTO indexloom.connections VALUES ('7efe5a6b-0cf9-41f9-a911-0950fe1fc89d', 'locked library', '{"type":"postgres","url":"postgres://postgres@127.0.0.1:16772/test_7c49975848"}', '["url"]', 'v1.KN9PegzdF8J5KSDJ.oUI0LCz0NLO_oHxwjJNOnw.9-FlqwhIXU1eyOWrJm4n6amtab5K7hEyThmw8iWVP8YFs_xrr2VKHDf08zyGuMuLiwqwioVZCpn_QKxEVRTv55w5Hwqc8KaESF1Kka9ELrrCgQ', '2026-12-30 02:14:59.385292+00', '2026-12-30 02:14:59.385292+00');
INSERT INTO indexloom.connections VALUES ('348a33a4-cb7b-4f39-a612-101cc24531e1', 'meilisearch', '{"type":"meilisearch","url":"http://127.0.0.1:26360"}', '["apiKey"]', 'v1.vwQRVbadCIhjB072.U5UoYKhuGjrDcU5WpMLcZw.bJ3KtvME0a2bbTStk-h0KLaj5kVxZAviVBX4Ig', '2026-12-30 02:14:59.407781+00', '2026-12-30 02:14:59.407781+00');
INSERT INTO indexloom.connections VALUES ('e1362df8-e433-4298-af70-24d3b4c2126a', 'opensearch', '{"type":"opensearch","url":"http://app@127.0.0.1:25228","username":"app"}', '["password","url"]', 'v1.-aYS6L6NDuy0qLyS.VZ-gaPsX7STnMO5MpQP3bQ.awxanSsyxMscnVdz28ab1CsB3MbVZ9fLEZ9JvgGQvlxWg39q4C9prKu3V088ZYnNlonaDhDkGHyEzSL2-Gps8pgIlr3h5C5aHwlg5mPy7cLg8y81BQfa', '2026-12-30 02:14:59.422665+00', '2026-12-30 02:14:59.422665+00');
INSERT INTO indexloom.connections VALUES ('9dccb15c-3e4f-409e-8dcc-19030e756b06', 'typesense', '{"type":"typesense","hosts":["127.0.0.1:25228"]}', '["apiKey"]', 'v1.MO92glctzlcHAMR8.LAy0nZPzkgvC7apQLy_0ew.PljmuPWVlo8awHHz4wyQUoYJGjTkf0KkFrgJIQ', '2026-12-30 02:14:59.447012+00', '2026-12-30 02:14:59.447012+00');
INSERT INTO indexloom.connections VALUES ('f266bdb6-762b-4035-a1cd-7b57c723cc59', 'referenced', '{"type":"meilisearch","url":"http://127.0.0.1:25228","apiKey":{"env":"SEARCH_KEY"}}', '[]', NULL, '2026-12-30 02:14:59.475138+00', '2026-12-30 02:14:59.475138+00');
INSERT INTO indexloom.connections VALUES ('159b9345-af4a-49ed-8fe4-986a71ed0534', 'out', '{"type":"stdout"}', '[]', NULL, '2026-12-30 02:14:59.504397+00', '2026-12-30 02:14:59.504397+00');
INSERT INTO indexloom.doubts VALUES ('6d3848ba-ac7c-49ef-86f2-d8d00298990d', 'http://127.0.0.1:26360', 'books_books', 'rowdata-1', 'books', '["rowdata-1"]', '2026-12-30 02:15:06.986641+00', 0);
INSERT INTO indexloom.drift VALUES (1, 5, 'search', 'books', 'stale', 'rowdata-1', '["rowdata-1"]', '[{"path":"title","source":"\"rowdata first, revised\"","indexed":"\"rowdata first\""}]');
INSERT INTO indexloom.firing_alerts VALUES ('8219f004-40f1-4539-8c9a-fbf14982155f', '6d3848ba-ac7c-49ef-86f2-d8d00298990d', 'rejections', '2026-12-30 02:15:04.017631+00');
INSERT INTO indexloom.firing_alerts VALUES ('8219f004-40f1-4539-8c9a-fbf14982155f', '6d3848ba-ac7c-49ef-86f2-d8d00298990d', 'drift', '2026-12-30 02:15:04.017631+00');
INSERT INTO indexloom.firing_alerts VALUES ('8219f004-40f1-4539-8c9a-fbf14982155f', '6d4479cf-e040-4401-a0e6-19a8a305e5c2', 'failure', '2026-12-30 02:15:04.017631+00');
INSERT INTO indexloom.firing_alerts VALUES ('8219f004-40f1-4539-8c9a-fbf14982155f', 'bd44dfbe-7b4b-4db9-be83-08e226f73421', 'failure', '2026-12-30 02:15:04.017631+00');
INSERT INTO indexloom.firing_alerts VALUES ('8219f004-40f1-4539-8c9a-fbf14982155f', 'bd44dfbe-7b4b-4db9-be83-08e226f73421', 'rejections', '2026-12-30 02:15:04.017631+00');
INSERT INTO indexloom.firing_alerts VALUES ('8219f004-40f1-4539-8c9a-fbf14982155f', 'd4d0c08a-3264-489b-8696-a7aedaffb8a0', 'failure', '2026-12-30 02:15:04.017631+00');
INSERT INTO indexloom.generations VALUES (2, 'bd44dfbe-7b4b-4db9-be83-08e226f73421', 3, 1, 'search', 'http://127.0.0.1:26360', 'stops_at_a_bad_row_books', '0caf5d8c', 'stops_at_a_bad_row_books__loom_e38d5d409278', 'loading', false, '{"name":"stops_at_a_bad_row_books","destination":{"connection":"search","indexPrefix":"stops at a bad row","maxRetries":0},"entries":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}],"key":["code"]}],"mapping":{"primaryKey":"_id","settings":{"searchableAttributes":["title"]}},"encodings":[{"id":{"from":"key","maxBytes":511,"legal":"^[A-Za-z0-9_-]+$","attribute":"_id"},"nulls":"write","timeFormat":"iso","point":"object"}],"notes":["The primary key is \"_id\", generated because the source key can hold characters that an id cannot."],"problems":[]}', NULL, NULL, NULL, '{}', '2026-12-30 02:15:03.143855+00', NULL, NULL, NULL, '{"address":"127.0.0.1:16772/test_7c49975848","database":"7724914827232478083/17051","position":"32510504","horizon":"835","timeline":"00000001"}', '[]', '[{"severity":"warning","code":"type_parsed","message":"\"pages\" reads text as integer: text in any other form rejects its document","path":["fields",2,"type"],"remedy":"Check the rows, or keep it as a keyword."}]', NULL, NULL, 0, NULL, '1798596892.433393 test_499294353a 16867', '[]', NULL, NULL, NULL, NULL, 0, NULL, '[]', NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL);
INSERT INTO indexloom.generations VALUES (1, '6d3848ba-ac7c-49ef-86f2-d8d00298990d', 6, 2, 'search', 'http://127.0.0.1:26360', 'books_books', '037aba6b', 'books_books__loom_6b8faa93bd17', 'current', false, '{"name":"books_books","destination":{"connection":"search","indexPrefix":"books","maxRetries":0},"entries":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}],"key":["code"]}],"mapping":{"primaryKey":"_id","settings":{"searchableAttributes":["title"]}},"encodings":[{"id":{"from":"key","maxBytes":511,"legal":"^[A-Za-z0-9_-]+$","attribute":"_id"},"nulls":"write","timeFormat":"iso","point":"object"}],"notes":["The primary key is \"_id\", generated because the source key can hold characters that an id cannot."],"problems":[]}', NULL, NULL, '[["The publication indexloom_books was dropped or changed.","qi7wPaCMhKAe"],["A row-level security policy changed.","zxy7ZqY4tIYK"],["books was renamed, dropped or replaced, or its partitions changed.","wPq2j8/9ril8"],["The column books.code was renamed, dropped or given another type.","DEZwLgHblE/e"],["The column books.title was renamed, dropped or given another type.","pK07LQblILrK"],["The column books.pages was renamed, dropped or given another type.","jr9kxFFaTCQK"],["books was truncated or rewritten.","wPq2j8/9ril8"],["The primary key or the row security of books changed.","kJrLSw3FboVQ"],["The replica identity of books changed.","NRuAKP2XU4xu"],["books was taken out of the publication.","HxIGBZSMS0DV"]]', '{}', '2026-12-30 02:15:03.096257+00', '2026-12-30 02:15:03.61758+00', NULL, NULL, '{"address":"127.0.0.1:16772/test_7c49975848","database":"7724914827232478083/17051","position":"32508272","horizon":"833","timeline":"00000001"}', '[]', '[{"severity":"warning","code":"type_parsed","message":"\"pages\" reads text as integer: text in any other form rejects its document","path":["fields",2,"type"],"remedy":"Check the rows, or keep it as a keyword."}]', NULL, NULL, 1, '2026-12-30 02:15:04.828+00', '1798596892.433393 test_499294353a 16867', '[]', NULL, NULL, 1, '2026-12-30 02:15:04.764+00', 0, '[]', '[]', NULL, NULL, '{"name":"books_books","incoming":"books_books__loom_6b8faa93bd17","outgoing":"books_books__loom_6b8faa93bd17","mark":"2026-12-30T02:15:03.145986289Z","isRelease":false,"keepMs":0}', NULL, NULL, NULL, NULL, false, NULL, NULL, 371);
INSERT INTO indexloom.index_owners VALUES ('http://127.0.0.1:26360', 'stops_at_a_bad_row_books', 'bd44dfbe-7b4b-4db9-be83-08e226f73421', false, true);
INSERT INTO indexloom.index_owners VALUES ('http://127.0.0.1:26360', 'books_books', '6d3848ba-ac7c-49ef-86f2-d8d00298990d', true, true);
INSERT INTO indexloom.known_columns VALUES ('6d3848ba-ac7c-49ef-86f2-d8d00298990d', '[{"schema":"public","table":"books","columns":["code","title","pages"]}]');
INSERT INTO indexloom.ledger VALUES (2, 3, '2026-12-30 02:15:03.447959+00', '4f08ddc9-6791-3074-222f-af3a4bc2b87f', 'rowdata-1', 'books', '["rowdata-1"]', 'load');
INSERT INTO indexloom.ledger VALUES (1, 6, '2026-12-30 02:15:05.943145+00', '0784d3f2-57d6-23d6-7ed3-4f9245604f96', 'rowdata-1', 'books', '["rowdata-1"]', 'comparison');
INSERT INTO indexloom.leftover_slots VALUES ('436f9752-8aab-4cbd-bcd5-9ce1ee0c9ff8', 'books', 'indexloom_in_another_server', 'indexloom_books', '3d4693da-c9d0-4e3e-a203-f483a19600ff', '127.0.0.1:16772/test_7c49975848', '7724914827232478083/17051', 'v1.ko_xtYVhD1UcmaIu.3N0jrV4AznAyr5rXXxNTQg.vYfPB1BQ6rlgoPGVVtDlmpnVvyG-bggYVo1T3ctOr8xJ8HflxdIJ1c-ufTY3SGrIHQ45m0AKd6iSAeUONL6ysCScBtqQP2BB0QPj50bOqjatzOSK1U8Oe6Vl2Uvp5iiHuLMRkJfqTilnEVY-K-ouUlOVLzWvBrjBgtE7gpGeqoFDedNBfEHbekwEAWTbz1zwFCIt_Cb1ARkb4IgC', NULL, NULL, NULL, '2026-12-30 02:15:06.94398+00', false, 'Postgres did not answer.', '2026-12-30 02:15:06.94398+00');
INSERT INTO indexloom.links VALUES ('7e4714db-ba3f-4183-846b-110c10f670a7', 'invitation', '73eecaf91c2475227c6ae19cfdeace7c345473d9a7253b8317fb58712e6f5bad', 'viewer@example.com', 'viewer', 'key admin', '2026-12-30 02:14:58.904659+00', '2027-01-06 02:14:58.916+00');
INSERT INTO indexloom.migrations VALUES (1, 'cddfaec1ae728e9b5dd3a0e4d7c8819a0d55f25ebfc152b22e365ec2863c87e0', 1798236952680);
INSERT INTO indexloom.migrations VALUES (2, '36e1e78da06d3ece49f065f584ab8d9ebdabda12df11af617d913bf92b95d6b0', 1798568144746);
INSERT INTO indexloom.migrations VALUES (3, 'bc0447ba46b816011e0c91fc87be1ecfd95e428c2a5a7256fe06d41b7aabadc0', 1798580658187);
INSERT INTO indexloom.migrations VALUES (4, '702f436e61794e924806d849707370e15a785ca6e073f0c74dc8ad8df87e316c', 1798581690183);
INSERT INTO indexloom.migrations VALUES (5, 'e4022404d81d0c882f21cd574626411309d9c357fc8c32ae68b5d66ab3e33c94', 1798592938314);
INSERT INTO indexloom.option_secrets VALUES ('8d83b052-9141-4c9e-b71e-3ab95a51e13f', 'v1.9_ZWBJhHFjUp1lCh.Vfr3Q8hk6iaJIj3KviGpgQ.KEoFvgIV28d52k23sIAQ', '2026-12-30 02:15:01.682312+00');
INSERT INTO indexloom.pending_keys VALUES (3, 3, 1, 'books', '["rowdata-2"]', '5inMvJN5p5KFYZQ1J9MPjzgm5SaRIgWQOnXn0XEBCqA=', NULL, '2026-12-30 02:15:06.815+00', 'change');
INSERT INTO indexloom.pending_keys VALUES (4, 4, 1, 'books', '["rowdata-1"]', 'aS8ZFKlvReLu9TIRUi+LNR/zHsVtBWEShQPzZNy/hVg=', NULL, '2026-12-30 02:15:06.815+00', 'change');
INSERT INTO indexloom.pipeline_versions VALUES ('6d3848ba-ac7c-49ef-86f2-d8d00298990d', 1, '{"name":"books","source":"library","destinations":[{"connection":"search","indexPrefix":"books","maxRetries":0}],"indexes":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}]}]}', '{"library":"3d4693da-c9d0-4e3e-a203-f483a19600ff","search":"9f615ec9-d803-4684-9e41-04834d8e66ae"}', 'key editor', NULL, '2026-12-30 02:15:01.55298+00', '[]');
INSERT INTO indexloom.pipeline_versions VALUES ('6d3848ba-ac7c-49ef-86f2-d8d00298990d', 2, '{"name":"books","source":"library","onError":"skip","destinations":[{"connection":"search","indexPrefix":"books","maxRetries":0}],"indexes":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}]}]}', '{"library":"3d4693da-c9d0-4e3e-a203-f483a19600ff","search":"9f615ec9-d803-4684-9e41-04834d8e66ae"}', 'key editor', NULL, '2026-12-30 02:15:01.646136+00', '[]');
INSERT INTO indexloom.pipeline_versions VALUES ('c0d3d40f-c887-4a4b-a908-58eaf3320ff8', 1, '{"name":"embeds","source":"library","destinations":[],"indexes":[{"name":"books","table":"books","options":{"meilisearch":{"settings":{"embedders":{"default":{"source":"openAi","apiKey":{"sealed":"8d83b052-9141-4c9e-b71e-3ab95a51e13f"}}}}}},"fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}]}]}', '{"library":"3d4693da-c9d0-4e3e-a203-f483a19600ff"}', 'key admin', NULL, '2026-12-30 02:15:01.682312+00', '[]');
INSERT INTO indexloom.pipeline_versions VALUES ('bd44dfbe-7b4b-4db9-be83-08e226f73421', 1, '{"name":"stops at a bad row","source":"library","destinations":[{"connection":"search","indexPrefix":"stops at a bad row","maxRetries":0}],"indexes":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}]}]}', '{"library":"3d4693da-c9d0-4e3e-a203-f483a19600ff","search":"9f615ec9-d803-4684-9e41-04834d8e66ae"}', 'key editor', NULL, '2026-12-30 02:15:01.919903+00', '[]');
INSERT INTO indexloom.pipeline_versions VALUES ('d4d0c08a-3264-489b-8696-a7aedaffb8a0', 1, '{"name":"wrong password","source":"locked library","destinations":[{"connection":"out","indexPrefix":"wrong password","maxRetries":0}],"indexes":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}]}]}', '{"locked library":"7efe5a6b-0cf9-41f9-a911-0950fe1fc89d","out":"159b9345-af4a-49ed-8fe4-986a71ed0534"}', 'key editor', NULL, '2026-12-30 02:15:01.99336+00', '[]');
INSERT INTO indexloom.pipeline_versions VALUES ('6d4479cf-e040-4401-a0e6-19a8a305e5c2', 1, '{"name":"no engine","source":"library","destinations":[{"connection":"meilisearch","indexPrefix":"no engine","maxRetries":0},{"connection":"opensearch","indexPrefix":"no engine","maxRetries":0},{"connection":"typesense","indexPrefix":"no engine","maxRetries":0}],"indexes":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}]}]}', '{"library":"3d4693da-c9d0-4e3e-a203-f483a19600ff","meilisearch":"348a33a4-cb7b-4f39-a612-101cc24531e1","opensearch":"e1362df8-e433-4298-af70-24d3b4c2126a","typesense":"9dccb15c-3e4f-409e-8dcc-19030e756b06"}', 'key editor', NULL, '2026-12-30 02:15:02.161742+00', '[]');
INSERT INTO indexloom.pipelines VALUES ('6d3848ba-ac7c-49ef-86f2-d8d00298990d', 'books', 2, '2026-12-30 02:15:01.55298+00', '2026-12-30 02:15:01.646136+00');
INSERT INTO indexloom.pipelines VALUES ('c0d3d40f-c887-4a4b-a908-58eaf3320ff8', 'embeds', 1, '2026-12-30 02:15:01.682312+00', '2026-12-30 02:15:01.682312+00');
INSERT INTO indexloom.pipelines VALUES ('bd44dfbe-7b4b-4db9-be83-08e226f73421', 'stops at a bad row', 1, '2026-12-30 02:15:01.919903+00', '2026-12-30 02:15:01.919903+00');
INSERT INTO indexloom.pipelines VALUES ('d4d0c08a-3264-489b-8696-a7aedaffb8a0', 'wrong password', 1, '2026-12-30 02:15:01.99336+00', '2026-12-30 02:15:01.99336+00');
INSERT INTO indexloom.pipelines VALUES ('6d4479cf-e040-4401-a0e6-19a8a305e5c2', 'no engine', 1, '2026-12-30 02:15:02.161742+00', '2026-12-30 02:15:02.161742+00');
INSERT INTO indexloom.ranges VALUES (1, 2, 1, 'books', NULL, NULL, true, '65bc8041-856b-4547-ae88-d2b93ee0357c', '2026-12-30 02:15:18.288679+00', 1, true, 1, 1);
INSERT INTO indexloom.ranges VALUES (2, 3, 2, 'books', NULL, NULL, true, '65bc8041-856b-4547-ae88-d2b93ee0357c', NULL, 1, false, 1, 1);
INSERT INTO indexloom.rejections VALUES (2, 'bd44dfbe-7b4b-4db9-be83-08e226f73421', 3, 2, 'search', 'books', '["rowdata-2"]', '5inMvJN5p5KFYZQ1J9MPjzgm5SaRIgWQOnXn0XEBCqA=', 'rowdata-2', 'cast_failed', '"pages" holds "rowdata many", which is not an integer.', 'pages', '{"_id":"rowdata-2","code":"rowdata-2","title":"rowdata second","pages":"rowdata many"}', false, '2026-12-30 02:15:03.447959+00', NULL);
INSERT INTO indexloom.rejections VALUES (1, '6d3848ba-ac7c-49ef-86f2-d8d00298990d', 6, 1, 'search', 'books', '["rowdata-2"]', '5inMvJN5p5KFYZQ1J9MPjzgm5SaRIgWQOnXn0XEBCqA=', 'rowdata-2', 'cast_failed', '"pages" holds "rowdata many", which is not an integer.', 'pages', '{"_id":"rowdata-2","code":"rowdata-2","title":"rowdata second, revised","pages":"rowdata many"}', true, '2026-12-30 02:15:05.943145+00', 'accf5f28-6fe5-a936-a4da-acd4a8dcab7f');
INSERT INTO indexloom.run_events VALUES (1, 1, '2026-12-30 02:15:02.051814+00', 'info', 'Queued.', 'queued', NULL);
INSERT INTO indexloom.run_events VALUES (2, 2, '2026-12-30 02:15:02.067895+00', 'info', 'Queued.', 'queued', NULL);
INSERT INTO indexloom.run_events VALUES (3, 3, '2026-12-30 02:15:02.113221+00', 'info', 'Queued.', 'queued', NULL);
INSERT INTO indexloom.run_events VALUES (4, 4, '2026-12-30 02:15:02.25214+00', 'info', 'Queued.', 'queued', NULL);
INSERT INTO indexloom.run_events VALUES (5, 1, '2026-12-30 02:15:02.516938+00', 'info', 'Preparing.', 'preparing', NULL);
INSERT INTO indexloom.run_events VALUES (6, 2, '2026-12-30 02:15:02.619501+00', 'info', 'Preparing.', 'preparing', NULL);
INSERT INTO indexloom.run_events VALUES (7, 4, '2026-12-30 02:15:02.679772+00', 'error', '"opensearch" and "typesense" would both write no_engine_books on the same server.', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (8, 3, '2026-12-30 02:15:02.681758+00', 'info', 'Preparing.', 'preparing', NULL);
INSERT INTO indexloom.run_events VALUES (9, 1, '2026-12-30 02:15:02.765209+00', 'error', 'wrong_password_books in out: Postgres refused the user name or password: password authentication failed for user "postgres"', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (10, 2, '2026-12-30 02:15:02.952332+00', 'warning', '"pages" reads text as integer: text in any other form rejects its document', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (11, 3, '2026-12-30 02:15:03.068986+00', 'warning', '"pages" reads text as integer: text in any other form rejects its document', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (12, 2, '2026-12-30 02:15:03.264662+00', 'info', 'books_books in search: The primary key is "_id", generated because the source key can hold characters that an id cannot.', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (13, 2, '2026-12-30 02:15:03.270214+00', 'info', 'Loading.', 'loading', NULL);
INSERT INTO indexloom.run_events VALUES (14, 3, '2026-12-30 02:15:03.27133+00', 'info', 'stops_at_a_bad_row_books in search: The primary key is "_id", generated because the source key can hold characters that an id cannot.', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (15, 3, '2026-12-30 02:15:03.320891+00', 'info', 'Loading.', 'loading', NULL);
INSERT INTO indexloom.run_events VALUES (16, 2, '2026-12-30 02:15:03.457552+00', 'info', 'Waiting for the engine.', 'waiting', NULL);
INSERT INTO indexloom.run_events VALUES (17, 3, '2026-12-30 02:15:03.472382+00', 'error', 'stops_at_a_bad_row_books in search: A document was rejected, and the pipeline is set to stop at the first one.', NULL, 'stops_at_a_bad_row_books in search: The document with the key rowdata-2 of books was rejected: "pages" holds "rowdata many", which is not an integer.');
INSERT INTO indexloom.run_events VALUES (18, 2, '2026-12-30 02:15:03.503713+00', 'info', 'Swapping.', 'swapping', NULL);
INSERT INTO indexloom.run_events VALUES (19, 2, '2026-12-30 02:15:03.647814+00', 'info', 'books_books in search now serves version 2.', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (20, 5, '2026-12-30 02:15:03.755822+00', 'info', 'Queued.', 'queued', NULL);
INSERT INTO indexloom.run_events VALUES (21, 5, '2026-12-30 02:15:03.846051+00', 'info', 'Comparing the index with the source.', 'comparing', NULL);
INSERT INTO indexloom.run_events VALUES (22, 5, '2026-12-30 02:15:03.884888+00', 'warning', '"pages" reads text as integer: text in any other form rejects its document', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (23, 6, '2026-12-30 02:15:04.118752+00', 'info', 'Queued.', 'queued', NULL);
INSERT INTO indexloom.run_events VALUES (24, 6, '2026-12-30 02:15:04.36816+00', 'warning', 'max_slot_wal_keep_size is unset, so while no Indexloom process runs to apply maxRetainedWalMb, the slot holds WAL without limit.', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (25, 6, '2026-12-30 02:15:04.69482+00', 'warning', 'books_books will be compared with the source. Live sync has started, and the source may have changed since the last run.', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (26, 6, '2026-12-30 02:15:04.762152+00', 'info', 'Comparing the index with the source.', 'comparing', NULL);
INSERT INTO indexloom.run_events VALUES (27, 6, '2026-12-30 02:15:06.417988+00', 'info', 'Following changes.', 'following', NULL);
INSERT INTO indexloom.run_events VALUES (28, 6, '2026-12-30 02:15:06.526111+00', 'info', 'Paused by key editor.', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (29, 7, '2026-12-30 02:15:06.955407+00', 'info', 'Queued.', 'queued', NULL);
INSERT INTO indexloom.run_targets VALUES (1, 1, 'out', 'books', 'wrong_password_books', 'failed', 'preparing', '{"code":"source_authentication","message":"Postgres refused the user name or password: password authentication failed for user \"postgres\"","remedy":"Correct the connection''s user and password."}', true, NULL, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO indexloom.run_targets VALUES (3, 3, 'search', 'books', 'stops_at_a_bad_row_books', 'failed', 'loading', '{"code":"document_rejected","message":"The document with the key rowdata-2 of books was rejected: \"pages\" holds \"rowdata many\", which is not an integer.","remedy":"Correct the row or the mapping, or set onError to skip, which lists such documents and carries on."}', true, 2, 2, 1, 1, 0, 160, 12, 85, 0, 0, 0, 0, 0, 0);
INSERT INTO indexloom.run_targets VALUES (2, 2, 'search', 'books', 'books_books', 'succeeded', 'swapping', NULL, true, 2, 2, 1, 1, 0, 160, 27, 96, 0, 0, 0, 0, 0, 0);
INSERT INTO indexloom.run_targets VALUES (4, 5, 'search', 'books', 'books_books', 'succeeded', 'comparing', NULL, true, 2, 2, 0, 1, 0, 0, 3, 0, 0, 1, 0, 0, 0, 0);
INSERT INTO indexloom.run_targets VALUES (5, 6, 'search', 'books', 'books_books', 'running', 'following', NULL, true, NULL, 2, 1, 1, 0, 83, 19, 63, 0, 0, 0, 0, 0, 1);
INSERT INTO indexloom.runs VALUES (4, '6d4479cf-e040-4401-a0e6-19a8a305e5c2', 1, 'full', '{}', 'failed', 'queued', NULL, false, '65bc8041-856b-4547-ae88-d2b93ee0357c', 1, 'manual', 'key editor', '{"code":"invalid_pipeline","message":"\"opensearch\" and \"typesense\" would both write no_engine_books on the same server.","remedy":"Remove one, or give it another indexPrefix."}', '2026-12-30 02:15:02.25214+00', '2026-12-30 02:15:02.443317+00', '2026-12-30 02:15:02.696792+00', 0);
INSERT INTO indexloom.runs VALUES (1, 'd4d0c08a-3264-489b-8696-a7aedaffb8a0', 1, 'full', '{}', 'failed', 'preparing', NULL, false, '65bc8041-856b-4547-ae88-d2b93ee0357c', 1, 'manual', 'key editor', '{"code":"source_authentication","message":"Postgres refused the user name or password: password authentication failed for user \"postgres\"","remedy":"Correct the connection''s user and password."}', '2026-12-30 02:15:02.051814+00', '2026-12-30 02:15:02.156401+00', '2026-12-30 02:15:02.775142+00', 0);
INSERT INTO indexloom.runs VALUES (3, 'bd44dfbe-7b4b-4db9-be83-08e226f73421', 1, 'full', '{}', 'failed', 'loading', NULL, false, '65bc8041-856b-4547-ae88-d2b93ee0357c', 1, 'manual', 'key editor', '{"code":"document_rejected","message":"The document with the key rowdata-2 of books was rejected: \"pages\" holds \"rowdata many\", which is not an integer.","remedy":"Correct the row or the mapping, or set onError to skip, which lists such documents and carries on."}', '2026-12-30 02:15:02.113221+00', '2026-12-30 02:15:02.271021+00', '2026-12-30 02:15:03.478836+00', 0);
INSERT INTO indexloom.runs VALUES (2, '6d3848ba-ac7c-49ef-86f2-d8d00298990d', 2, 'full', '{}', 'rejections', 'swapping', NULL, false, '65bc8041-856b-4547-ae88-d2b93ee0357c', 1, 'manual', 'key editor', NULL, '2026-12-30 02:15:02.067895+00', '2026-12-30 02:15:02.195819+00', '2026-12-30 02:15:03.668659+00', 0);
INSERT INTO indexloom.runs VALUES (5, '6d3848ba-ac7c-49ef-86f2-d8d00298990d', 2, 'verify', '{}', 'drift', 'comparing', NULL, false, '65bc8041-856b-4547-ae88-d2b93ee0357c', 1, 'manual', 'key editor', NULL, '2026-12-30 02:15:03.755822+00', '2026-12-30 02:15:03.79533+00', '2026-12-30 02:15:03.970925+00', 0);
INSERT INTO indexloom.runs VALUES (6, '6d3848ba-ac7c-49ef-86f2-d8d00298990d', 2, 'live', '{}', 'paused', 'following', 'pause', false, '65bc8041-856b-4547-ae88-d2b93ee0357c', 1, 'manual', 'key editor', NULL, '2026-12-30 02:15:04.118752+00', '2026-12-30 02:15:04.142284+00', NULL, 0);
INSERT INTO indexloom.runs VALUES (7, '6d3848ba-ac7c-49ef-86f2-d8d00298990d', 2, 'verify', '{}', 'queued', 'queued', NULL, false, NULL, 0, 'manual', 'key editor', NULL, '2026-12-30 02:15:06.955407+00', NULL, NULL, 0);
INSERT INTO indexloom.samples VALUES (1, 1, 'd4d0c08a-3264-489b-8696-a7aedaffb8a0', '2026-12-30 02:15:02.525169+00', 0, NULL, NULL, NULL, 0, 0);
INSERT INTO indexloom.samples VALUES (2, 2, '6d3848ba-ac7c-49ef-86f2-d8d00298990d', '2026-12-30 02:15:02.631149+00', 0, NULL, NULL, NULL, 0, 0);
INSERT INTO indexloom.samples VALUES (3, 3, 'bd44dfbe-7b4b-4db9-be83-08e226f73421', '2026-12-30 02:15:02.6978+00', 0, NULL, NULL, NULL, 0, 0);
INSERT INTO indexloom.samples VALUES (4, 1, 'd4d0c08a-3264-489b-8696-a7aedaffb8a0', '2026-12-30 02:15:02.769192+00', 0, NULL, NULL, NULL, 0, 0);
INSERT INTO indexloom.samples VALUES (5, 3, 'bd44dfbe-7b4b-4db9-be83-08e226f73421', '2026-12-30 02:15:03.475422+00', 1, NULL, NULL, NULL, 0, 0);
INSERT INTO indexloom.samples VALUES (6, 2, '6d3848ba-ac7c-49ef-86f2-d8d00298990d', '2026-12-30 02:15:03.654813+00', 1, NULL, NULL, NULL, 0, 0);
INSERT INTO indexloom.samples VALUES (7, 5, '6d3848ba-ac7c-49ef-86f2-d8d00298990d', '2026-12-30 02:15:03.846967+00', 0, NULL, NULL, NULL, 0, 0);
INSERT INTO indexloom.samples VALUES (8, 5, '6d3848ba-ac7c-49ef-86f2-d8d00298990d', '2026-12-30 02:15:03.965633+00', 0, NULL, NULL, NULL, 0, 0);
INSERT INTO indexloom.samples VALUES (9, 6, '6d3848ba-ac7c-49ef-86f2-d8d00298990d', '2026-12-30 02:15:04.476165+00', 0, 0, 0, NULL, 0, 0);
INSERT INTO indexloom.samples VALUES (10, 6, '6d3848ba-ac7c-49ef-86f2-d8d00298990d', '2026-12-30 02:15:06.754406+00', 1, 2276, 0, 16544, 0, 1);
INSERT INTO indexloom.schedules VALUES ('ae5c720a-e5af-4cea-a501-c56fe5338178', '6d3848ba-ac7c-49ef-86f2-d8d00298990d', 'verify', '0 3 29 2 *', 'UTC', true, '2028-02-29 03:00:00+00', NULL, NULL, '2026-12-30 02:15:01.861416+00');
INSERT INTO indexloom.sessions VALUES ('fc1e9fa2-84c6-4e6c-a821-f97553f206e1', '34939d84-5594-4899-a79c-832d0020b814', 'wEkrXGQlFs03lEgeB7ODuzskxYLtjvQ2', '', '', '2027-01-13 02:14:58.797+00', '2026-12-30 02:14:58.797+00', '2026-12-30 02:14:58.797+00');
INSERT INTO indexloom.sign_in_attempts VALUES ('e4bf26af5cd2f15ecab53f1cf5acb80613edc0e5ddce9fbc18c673b160e743f3', 1, '2026-12-30 02:29:59.009226+00');
INSERT INTO indexloom.streams VALUES ('6d3848ba-ac7c-49ef-86f2-d8d00298990d', '3d4693da-c9d0-4e3e-a203-f483a19600ff', 'indexloom_6d3848baac7c49ef86f2d8d00298990d', 'indexloom_books', '127.0.0.1:16772/test_7c49975848', '7724914827232478083/17051', 'v1.ko_xtYVhD1UcmaIu.3N0jrV4AznAyr5rXXxNTQg.vYfPB1BQ6rlgoPGVVtDlmpnVvyG-bggYVo1T3ctOr8xJ8HflxdIJ1c-ufTY3SGrIHQ45m0AKd6iSAeUONL6ysCScBtqQP2BB0QPj50bOqjatzOSK1U8Oe6Vl2Uvp5iiHuLMRkJfqTilnEVY-K-ouUlOVLzWvBrjBgtE7gpGeqoFDedNBfEHbekwEAWTbz1zwFCIt_Cb1ARkb4IgC', NULL, NULL, NULL, '2026-12-30 02:15:04.374379+00', '{"database":"7724914827232478083/16384","startedAt":"1798596892.433393","listensAt":"127.0.0.1:16772"}', 32607328, 32607328, 851912106815548);
INSERT INTO indexloom.users VALUES ('34939d84-5594-4899-a79c-832d0020b814', 'admin@example.com', 'admin@example.com', false, NULL, 'admin', '2026-12-30 02:14:58.546295+00', '2026-12-30 02:14:58.546295+00');
INSERT INTO indexloom.webhooks VALUES ('8219f004-40f1-4539-8c9a-fbf14982155f', 'on call', '127.0.0.1:45821', 'v1.T_KrzoQ26JYb9vOU._WIrpAa0d3uT-wgHRVl0pA.FpZczezZAU4ZaND7-6kRDqYMsddx3ROROoyGSdOWYEfbgAxPIc765AqOjA', 'v1.IEIsr17JaRo1TdKB.AcqQOx57JZAV2UYPSkDupg.6r33gFs8Df8DN_TwI6X8SJOnrYLHNWPObTAC_mKaiAt_5Dc50TbLq4wyz5aAb0cFDCY', '["failure","rejections","drift","mends","release","lag","wal"]', 60, 1024, true, '2026-12-30 02:14:59.551842+00');
INSERT INTO indexloom.workers VALUES ('65bc8041-856b-4547-ae88-d2b93ee0357c', 'worker.example.com', 25532, false, 'pool-fbbc4fdb2e33746907', 130719744, '2026-12-30 02:14:57.736326+00', '2026-12-30 02:15:05.24058+00');
INSERT INTO indexloom_queue._private_jobs OVERRIDING SYSTEM VALUE VALUES (10, NULL, 1, '{"runId" : 7}', 0, '2026-12-30 02:15:06.955407+00', 0, 1, NULL, '2026-12-30 02:15:06.955407+00', '2026-12-30 02:15:06.955407+00', 'run:7', NULL, NULL, 0, '{"batch": true}', DEFAULT);
INSERT INTO indexloom_queue._private_tasks OVERRIDING SYSTEM VALUE VALUES (1, 'run');
INSERT INTO indexloom_queue._private_tasks OVERRIDING SYSTEM VALUE VALUES (2, 'ranges');
INSERT INTO indexloom_queue.migrations VALUES (1, '2026-12-30 02:14:52.948185+00', true);
INSERT INTO indexloom_queue.migrations VALUES (2, '2026-12-30 02:14:52.962778+00', false);
INSERT INTO indexloom_queue.migrations VALUES (3, '2026-12-30 02:14:52.968685+00', true);
INSERT INTO indexloom_queue.migrations VALUES (4, '2026-12-30 02:14:52.973466+00', false);
INSERT INTO indexloom_queue.migrations VALUES (5, '2026-12-30 02:14:52.976895+00', false);
INSERT INTO indexloom_queue.migrations VALUES (6, '2026-12-30 02:14:52.981422+00', false);
INSERT INTO indexloom_queue.migrations VALUES (7, '2026-12-30 02:14:52.985874+00', false);
INSERT INTO indexloom_queue.migrations VALUES (8, '2026-12-30 02:14:52.989431+00', false);
INSERT INTO indexloom_queue.migrations VALUES (9, '2026-12-30 02:14:52.993751+00', false);
INSERT INTO indexloom_queue.migrations VALUES (10, '2026-12-30 02:14:52.996188+00', false);
INSERT INTO indexloom_queue.migrations VALUES (11, '2026-12-30 02:14:52.99856+00', true);
INSERT INTO indexloom_queue.migrations VALUES (12, '2026-12-30 02:14:53.023952+00', false);
INSERT INTO indexloom_queue.migrations VALUES (13, '2026-12-30 02:14:53.026759+00', true);
INSERT INTO indexloom_queue.migrations VALUES (14, '2026-12-30 02:14:53.030197+00', true);
INSERT INTO indexloom_queue.migrations VALUES (15, '2026-12-30 02:14:53.03274+00', false);
INSERT INTO indexloom_queue.migrations VALUES (16, '2026-12-30 02:14:53.03464+00', true);
INSERT INTO indexloom_queue.migrations VALUES (17, '2026-12-30 02:14:53.039833+00', false);
INSERT INTO indexloom_queue.migrations VALUES (18, '2026-12-30 02:14:53.044061+00', false);
INSERT INTO indexloom_queue.migrations VALUES (19, '2026-12-30 02:14:53.047907+00', true);
SELECT pg_catalog.setval('indexloom.alert_deliveries_id_seq', 6, true);
SELECT pg_catalog.setval('indexloom.audit_events_id_seq', 29, true);
SELECT pg_catalog.setval('indexloom.drift_id_seq', 1, true);
SELECT pg_catalog.setval('indexloom.generations_id_seq', 2, true);
SELECT pg_catalog.setval('indexloom.migrations_id_seq', 5, true);
SELECT pg_catalog.setval('indexloom.pending_keys_position_seq', 4, true);
SELECT pg_catalog.setval('indexloom.pending_keys_revision_seq', 4, true);
SELECT pg_catalog.setval('indexloom.ranges_id_seq', 2, true);
SELECT pg_catalog.setval('indexloom.rejections_id_seq', 3, true);
SELECT pg_catalog.setval('indexloom.run_events_id_seq', 29, true);
SELECT pg_catalog.setval('indexloom.run_targets_id_seq', 6, true);
SELECT pg_catalog.setval('indexloom.runs_id_seq', 7, true);
SELECT pg_catalog.setval('indexloom.samples_id_seq', 10, true);
SELECT pg_catalog.setval('indexloom_queue.job_queues_id_seq', 1, false);
SELECT pg_catalog.setval('indexloom_queue.jobs_id_seq1', 10, true);
SELECT pg_catalog.setval('indexloom_queue.tasks_id_seq', 12, true);
ALTER TABLE ONLY indexloom.accounts
    ADD CONSTRAINT accounts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY indexloom.alert_deliveries
    ADD CONSTRAINT alert_deliveries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY indexloom.api_keys
    ADD CONSTRAINT api_keys_name_unique UNIQUE (name);
ALTER TABLE ONLY indexloom.api_keys
    ADD CONSTRAINT api_keys_pkey PRIMARY KEY (id);
ALTER TABLE ONLY indexloom.api_keys
    ADD CONSTRAINT "api_keys_tokenHash_unique" UNIQUE (token_hash);
ALTER TABLE ONLY indexloom.audit_events
    ADD CONSTRAINT audit_events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY indexloom.comparisons
    ADD CONSTRAINT comparisons_run_id_scope_document_id_pk PRIMARY KEY (run_id, scope, document_id);
ALTER TABLE ONLY indexloom.connections
    ADD CONSTRAINT connections_name_unique UNIQUE (name);
ALTER TABLE ONLY indexloom.connections
    ADD CONSTRAINT connections_pkey PRIMARY KEY (id);
ALTER TABLE ONLY indexloom.doubts
    ADD CONSTRAINT doubts_pipeline_id_address_index_name_document_id_pk PRIMARY KEY (pipeline_id, address, index_name, document_id);
ALTER TABLE ONLY indexloom.drift
    ADD CONSTRAINT drift_pkey PRIMARY KEY (id);
ALTER TABLE ONLY indexloom.firing_alerts
    ADD CONSTRAINT firing_alerts_webhook_id_pipeline_id_kind_pk PRIMARY KEY (webhook_id, pipeline_id, kind);
ALTER TABLE ONLY indexloom.generations
    ADD CONSTRAINT generations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY indexloom.index_owners
    ADD CONSTRAINT index_owners_address_index_name_pk PRIMARY KEY (address, index_name);
ALTER TABLE ONLY indexloom.known_columns
    ADD CONSTRAINT known_columns_pkey PRIMARY KEY (pipeline_id);
ALTER TABLE ONLY indexloom.ledger
    ADD CONSTRAINT ledger_generation_id_document_id_pk PRIMARY KEY (generation_id, document_id);
ALTER TABLE ONLY indexloom.leftover_slots
    ADD CONSTRAINT leftover_slots_pkey PRIMARY KEY (id);
ALTER TABLE ONLY indexloom.links
    ADD CONSTRAINT links_pkey PRIMARY KEY (id);
ALTER TABLE ONLY indexloom.links
    ADD CONSTRAINT "links_tokenHash_unique" UNIQUE (token_hash);
ALTER TABLE ONLY indexloom.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY indexloom.option_secrets
    ADD CONSTRAINT option_secrets_pkey PRIMARY KEY (id);
ALTER TABLE ONLY indexloom.pending_keys
    ADD CONSTRAINT "pending_keys_generationId_entry_keyHash_unique" UNIQUE (generation_id, entry, key_hash);
ALTER TABLE ONLY indexloom.pending_keys
    ADD CONSTRAINT pending_keys_generation_id_position_pk PRIMARY KEY (generation_id, "position");
ALTER TABLE ONLY indexloom.pipeline_versions
    ADD CONSTRAINT pipeline_versions_pipeline_id_version_pk PRIMARY KEY (pipeline_id, version);
ALTER TABLE ONLY indexloom.pipelines
    ADD CONSTRAINT pipelines_name_unique UNIQUE (name);
ALTER TABLE ONLY indexloom.pipelines
    ADD CONSTRAINT pipelines_pkey PRIMARY KEY (id);
ALTER TABLE ONLY indexloom.ranges
    ADD CONSTRAINT ranges_pkey PRIMARY KEY (id);
ALTER TABLE ONLY indexloom.rejections
    ADD CONSTRAINT "rejections_pipelineId_destination_entry_keyHash_unique" UNIQUE (pipeline_id, destination, entry, key_hash);
ALTER TABLE ONLY indexloom.rejections
    ADD CONSTRAINT rejections_pkey PRIMARY KEY (id);
ALTER TABLE ONLY indexloom.run_events
    ADD CONSTRAINT run_events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY indexloom.run_targets
    ADD CONSTRAINT run_targets_pkey PRIMARY KEY (id);
ALTER TABLE ONLY indexloom.run_targets
    ADD CONSTRAINT "run_targets_runId_destination_entry_unique" UNIQUE (run_id, destination, entry);
ALTER TABLE ONLY indexloom.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY indexloom.samples
    ADD CONSTRAINT samples_pkey PRIMARY KEY (id);
ALTER TABLE ONLY indexloom.schedules
    ADD CONSTRAINT schedules_pkey PRIMARY KEY (id);
ALTER TABLE ONLY indexloom.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY indexloom.sessions
    ADD CONSTRAINT sessions_token_unique UNIQUE (token);
ALTER TABLE ONLY indexloom.sign_in_attempts
    ADD CONSTRAINT sign_in_attempts_pkey PRIMARY KEY (scope);
ALTER TABLE ONLY indexloom.streams
    ADD CONSTRAINT streams_pkey PRIMARY KEY (pipeline_id);
ALTER TABLE ONLY indexloom.users
    ADD CONSTRAINT users_email_unique UNIQUE (email);
ALTER TABLE ONLY indexloom.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (id);
ALTER TABLE ONLY indexloom.webhooks
    ADD CONSTRAINT webhooks_name_unique UNIQUE (name);
ALTER TABLE ONLY indexloom.webhooks
    ADD CONSTRAINT webhooks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY indexloom.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY indexloom_queue._private_job_queues
    ADD CONSTRAINT job_queues_pkey1 PRIMARY KEY (id);
ALTER TABLE ONLY indexloom_queue._private_job_queues
    ADD CONSTRAINT job_queues_queue_name_key UNIQUE (queue_name);
ALTER TABLE ONLY indexloom_queue._private_jobs
    ADD CONSTRAINT jobs_key_key1 UNIQUE (key);
ALTER TABLE ONLY indexloom_queue._private_jobs
    ADD CONSTRAINT jobs_pkey1 PRIMARY KEY (id);
ALTER TABLE ONLY indexloom_queue._private_known_crontabs
    ADD CONSTRAINT known_crontabs_pkey PRIMARY KEY (identifier);
ALTER TABLE ONLY indexloom_queue.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY indexloom_queue._private_tasks
    ADD CONSTRAINT tasks_identifier_key UNIQUE (identifier);
ALTER TABLE ONLY indexloom_queue._private_tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (id);
CREATE INDEX accounts_user_id_index ON indexloom.accounts USING btree (user_id);
CREATE INDEX alert_deliveries_created_at_index ON indexloom.alert_deliveries USING btree (created_at);
CREATE INDEX alert_deliveries_next_attempt_at_index ON indexloom.alert_deliveries USING btree (next_attempt_at) WHERE (status = 'pending'::text);
CREATE INDEX alert_deliveries_webhook_id_id_index ON indexloom.alert_deliveries USING btree (webhook_id, id);
CREATE INDEX audit_events_subject_id_id_index ON indexloom.audit_events USING btree (subject_id, id);
CREATE INDEX drift_run_id_id_index ON indexloom.drift USING btree (run_id, id);
CREATE UNIQUE INDEX generations_one_current ON indexloom.generations USING btree (pipeline_id, address, index_name) WHERE (state = 'current'::text);
CREATE INDEX generations_pipeline_id_index ON indexloom.generations USING btree (pipeline_id);
CREATE INDEX pending_keys_generation_id_position_index ON indexloom.pending_keys USING btree (generation_id, "position") WHERE (cause = 'change'::text);
CREATE INDEX ranges_generation_id_done_id_index ON indexloom.ranges USING btree (generation_id, done, id);
CREATE INDEX ranges_run_id_index ON indexloom.ranges USING btree (run_id);
CREATE INDEX rejections_pipeline_id_id_index ON indexloom.rejections USING btree (pipeline_id, id);
CREATE INDEX rejections_run_id_index ON indexloom.rejections USING btree (run_id);
CREATE INDEX run_events_at_index ON indexloom.run_events USING btree (at);
CREATE INDEX run_events_run_id_id_index ON indexloom.run_events USING btree (run_id, id);
CREATE INDEX runs_created_at_index ON indexloom.runs USING btree (created_at);
CREATE INDEX runs_mode_id_index ON indexloom.runs USING btree (mode, id);
CREATE UNIQUE INDEX runs_one_unfinished ON indexloom.runs USING btree (pipeline_id, mode) WHERE (finished_at IS NULL);
CREATE INDEX runs_pipeline_id_id_index ON indexloom.runs USING btree (pipeline_id, id);
CREATE INDEX runs_pipeline_id_mode_id_index ON indexloom.runs USING btree (pipeline_id, mode, id);
CREATE INDEX runs_status_id_index ON indexloom.runs USING btree (status, id);
CREATE INDEX samples_pipeline_id_at_index ON indexloom.samples USING btree (pipeline_id, at);
CREATE INDEX samples_run_id_id_index ON indexloom.samples USING btree (run_id, id);
CREATE INDEX schedules_next_at_index ON indexloom.schedules USING btree (next_at);
CREATE INDEX schedules_pipeline_id_index ON indexloom.schedules USING btree (pipeline_id);
CREATE INDEX sessions_user_id_index ON indexloom.sessions USING btree (user_id);
CREATE INDEX jobs_main_index ON indexloom_queue._private_jobs USING btree (priority, run_at) INCLUDE (id, task_id, job_queue_id) WHERE (is_available = true);
CREATE INDEX jobs_no_queue_index ON indexloom_queue._private_jobs USING btree (priority, run_at) INCLUDE (id, task_id) WHERE ((is_available = true) AND (job_queue_id IS NULL));
ALTER TABLE ONLY indexloom.accounts
    ADD CONSTRAINT accounts_user_id_users_id_fk FOREIGN KEY (user_id) REFERENCES indexloom.users(id) ON DELETE CASCADE;
ALTER TABLE ONLY indexloom.alert_deliveries
    ADD CONSTRAINT alert_deliveries_webhook_id_webhooks_id_fk FOREIGN KEY (webhook_id) REFERENCES indexloom.webhooks(id) ON DELETE CASCADE;
ALTER TABLE ONLY indexloom.comparisons
    ADD CONSTRAINT comparisons_run_id_runs_id_fk FOREIGN KEY (run_id) REFERENCES indexloom.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY indexloom.doubts
    ADD CONSTRAINT doubts_pipeline_id_pipelines_id_fk FOREIGN KEY (pipeline_id) REFERENCES indexloom.pipelines(id) ON DELETE CASCADE;
ALTER TABLE ONLY indexloom.drift
    ADD CONSTRAINT drift_run_id_runs_id_fk FOREIGN KEY (run_id) REFERENCES indexloom.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY indexloom.firing_alerts
    ADD CONSTRAINT firing_alerts_pipeline_id_pipelines_id_fk FOREIGN KEY (pipeline_id) REFERENCES indexloom.pipelines(id) ON DELETE CASCADE;
ALTER TABLE ONLY indexloom.firing_alerts
    ADD CONSTRAINT firing_alerts_webhook_id_webhooks_id_fk FOREIGN KEY (webhook_id) REFERENCES indexloom.webhooks(id) ON DELETE CASCADE;
ALTER TABLE ONLY indexloom.generations
    ADD CONSTRAINT generations_pipeline_id_pipelines_id_fk FOREIGN KEY (pipeline_id) REFERENCES indexloom.pipelines(id) ON DELETE CASCADE;
ALTER TABLE ONLY indexloom.index_owners
    ADD CONSTRAINT index_owners_pipeline_id_pipelines_id_fk FOREIGN KEY (pipeline_id) REFERENCES indexloom.pipelines(id) ON DELETE CASCADE;
ALTER TABLE ONLY indexloom.known_columns
    ADD CONSTRAINT known_columns_pipeline_id_pipelines_id_fk FOREIGN KEY (pipeline_id) REFERENCES indexloom.pipelines(id) ON DELETE CASCADE;
ALTER TABLE ONLY indexloom.pending_keys
    ADD CONSTRAINT pending_keys_generation_id_generations_id_fk FOREIGN KEY (generation_id) REFERENCES indexloom.generations(id) ON DELETE CASCADE;
ALTER TABLE ONLY indexloom.pipeline_versions
    ADD CONSTRAINT pipeline_versions_pipeline_id_pipelines_id_fk FOREIGN KEY (pipeline_id) REFERENCES indexloom.pipelines(id) ON DELETE CASCADE;
ALTER TABLE ONLY indexloom.ranges
    ADD CONSTRAINT ranges_generation_id_generations_id_fk FOREIGN KEY (generation_id) REFERENCES indexloom.generations(id) ON DELETE CASCADE;
ALTER TABLE ONLY indexloom.ranges
    ADD CONSTRAINT ranges_run_id_runs_id_fk FOREIGN KEY (run_id) REFERENCES indexloom.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY indexloom.rejections
    ADD CONSTRAINT rejections_pipeline_id_pipelines_id_fk FOREIGN KEY (pipeline_id) REFERENCES indexloom.pipelines(id) ON DELETE CASCADE;
ALTER TABLE ONLY indexloom.run_events
    ADD CONSTRAINT run_events_run_id_runs_id_fk FOREIGN KEY (run_id) REFERENCES indexloom.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY indexloom.run_targets
    ADD CONSTRAINT run_targets_run_id_runs_id_fk FOREIGN KEY (run_id) REFERENCES indexloom.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY indexloom.runs
    ADD CONSTRAINT runs_pipeline_id_pipelines_id_fk FOREIGN KEY (pipeline_id) REFERENCES indexloom.pipelines(id) ON DELETE CASCADE;
ALTER TABLE ONLY indexloom.samples
    ADD CONSTRAINT samples_pipeline_id_pipelines_id_fk FOREIGN KEY (pipeline_id) REFERENCES indexloom.pipelines(id) ON DELETE CASCADE;
ALTER TABLE ONLY indexloom.samples
    ADD CONSTRAINT samples_run_id_runs_id_fk FOREIGN KEY (run_id) REFERENCES indexloom.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY indexloom.schedules
    ADD CONSTRAINT schedules_pipeline_id_pipelines_id_fk FOREIGN KEY (pipeline_id) REFERENCES indexloom.pipelines(id) ON DELETE CASCADE;
ALTER TABLE ONLY indexloom.sessions
    ADD CONSTRAINT sessions_user_id_users_id_fk FOREIGN KEY (user_id) REFERENCES indexloom.users(id) ON DELETE CASCADE;
ALTER TABLE ONLY indexloom.streams
    ADD CONSTRAINT streams_pipeline_id_pipelines_id_fk FOREIGN KEY (pipeline_id) REFERENCES indexloom.pipelines(id) ON DELETE CASCADE;
ALTER TABLE indexloom_queue._private_job_queues ENABLE ROW LEVEL SECURITY;
ALTER TABLE indexloom_queue._private_jobs ENABLE ROW LEVEL SECURITY;
ALTER TABLE indexloom_queue._private_known_crontabs ENABLE ROW LEVEL SECURITY;
ALTER TABLE indexloom_queue._private_tasks ENABLE ROW LEVEL SECURITY;
