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
    settings_drift json DEFAULT '[]'::json NOT NULL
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
INSERT INTO indexloom.accounts VALUES ('e331eac3-0aeb-4a4b-8bec-8adb04234c5d', '3fbf2ace-fd63-4beb-8351-30bec7c0b579', '3fbf2ace-fd63-4beb-8351-30bec7c0b579', 'credential', '47a333d279d1408da3d1a8bbe701e17f:ec0106ca8f9f1070739d45ec65a62c73c129878563f0c9e1532743193bf1b937136617c27db07bc2adb6f9823fe7367be58267acfddb6fd157e2c34dd844cb4d', NULL, NULL, NULL, NULL, NULL, NULL, '2026-12-29 22:04:07.624387+00', '2026-12-29 22:04:07.624387+00');
INSERT INTO indexloom.alert_deliveries VALUES (1, '2c57ed10-4124-4ddc-a592-6cc4ce336fd1', '067aa1e8-b6e5-4d25-b023-0457d57c0b9f rejections', 'books: 1 document was rejected, so search lacks or misstates it.', '{"text":"🔴 books: 1 document was rejected, so search lacks or misstates it.","event":"firing","kind":"rejections","pipeline":{"id":"067aa1e8-b6e5-4d25-b023-0457d57c0b9f","name":"books"},"message":"1 document was rejected, so search lacks or misstates it.","at":"2026-12-29T22:04:11.643Z"}', 'pending', 0, NULL, '2026-12-29 22:04:11.643838+00', '2026-12-29 22:04:11.643838+00', NULL);
INSERT INTO indexloom.alert_deliveries VALUES (2, '2c57ed10-4124-4ddc-a592-6cc4ce336fd1', '067aa1e8-b6e5-4d25-b023-0457d57c0b9f drift', 'books: Verify #5 found 1 document that differs from the source.', '{"text":"🔴 books: Verify #5 found 1 document that differs from the source.","event":"firing","kind":"drift","pipeline":{"id":"067aa1e8-b6e5-4d25-b023-0457d57c0b9f","name":"books"},"message":"Verify #5 found 1 document that differs from the source.","at":"2026-12-29T22:04:11.643Z"}', 'pending', 0, NULL, '2026-12-29 22:04:11.643838+00', '2026-12-29 22:04:11.643838+00', NULL);
INSERT INTO indexloom.alert_deliveries VALUES (3, '2c57ed10-4124-4ddc-a592-6cc4ce336fd1', 'c44ad035-13e2-4081-887b-946a129d5660 failure', 'no engine: Full load #1 failed. "opensearch" and "typesense" would both write no_engine_books on the same server.', '{"text":"🔴 no engine: Full load #1 failed. \"opensearch\" and \"typesense\" would both write no_engine_books on the same server.","event":"firing","kind":"failure","pipeline":{"id":"c44ad035-13e2-4081-887b-946a129d5660","name":"no engine"},"message":"Full load #1 failed. \"opensearch\" and \"typesense\" would both write no_engine_books on the same server.","at":"2026-12-29T22:04:11.643Z"}', 'pending', 0, NULL, '2026-12-29 22:04:11.643838+00', '2026-12-29 22:04:11.643838+00', NULL);
INSERT INTO indexloom.alert_deliveries VALUES (4, '2c57ed10-4124-4ddc-a592-6cc4ce336fd1', 'ca3be01d-0aad-430d-9b6c-98c62608e98b failure', 'stops at a bad row: Full load #3 failed. A document was rejected, and the pipeline is set to stop at the first one.', '{"text":"🔴 stops at a bad row: Full load #3 failed. A document was rejected, and the pipeline is set to stop at the first one.","event":"firing","kind":"failure","pipeline":{"id":"ca3be01d-0aad-430d-9b6c-98c62608e98b","name":"stops at a bad row"},"message":"Full load #3 failed. A document was rejected, and the pipeline is set to stop at the first one.","at":"2026-12-29T22:04:11.643Z"}', 'pending', 0, NULL, '2026-12-29 22:04:11.643838+00', '2026-12-29 22:04:11.643838+00', NULL);
INSERT INTO indexloom.alert_deliveries VALUES (5, '2c57ed10-4124-4ddc-a592-6cc4ce336fd1', 'ca3be01d-0aad-430d-9b6c-98c62608e98b rejections', 'stops at a bad row: 1 document was rejected, so search lacks or misstates it.', '{"text":"🔴 stops at a bad row: 1 document was rejected, so search lacks or misstates it.","event":"firing","kind":"rejections","pipeline":{"id":"ca3be01d-0aad-430d-9b6c-98c62608e98b","name":"stops at a bad row"},"message":"1 document was rejected, so search lacks or misstates it.","at":"2026-12-29T22:04:11.643Z"}', 'pending', 0, NULL, '2026-12-29 22:04:11.643838+00', '2026-12-29 22:04:11.643838+00', NULL);
INSERT INTO indexloom.alert_deliveries VALUES (6, '2c57ed10-4124-4ddc-a592-6cc4ce336fd1', 'd59f7024-f37b-4e53-83b8-f668ab25500d failure', 'wrong password: Full load #4 failed. Postgres refused the user name or password: password authentication failed for user "postgres"', '{"text":"🔴 wrong password: Full load #4 failed. Postgres refused the user name or password: password authentication failed for user \"postgres\"","event":"firing","kind":"failure","pipeline":{"id":"d59f7024-f37b-4e53-83b8-f668ab25500d","name":"wrong password"},"message":"Full load #4 failed. Postgres refused the user name or password: password authentication failed for user \"postgres\"","at":"2026-12-29T22:04:11.643Z"}', 'pending', 0, NULL, '2026-12-29 22:04:11.643838+00', '2026-12-29 22:04:11.643838+00', NULL);
INSERT INTO indexloom.api_keys VALUES ('87967ef6-5b6e-47d2-af15-57b47ed61a33', 'viewer', 'viewer', 'ilk_mQYdlB', '7eca1573d1348a6aacf9a0716499adc056e50a94b6f9c346d853a8723a3e30a9', 'command line', '2026-12-29 22:04:04.031769+00', NULL, NULL);
INSERT INTO indexloom.api_keys VALUES ('a450d894-3229-4494-8892-95b39f049175', 'admin', 'admin', 'ilk_iXXHq9', '92421eb64f994d020bbeafd0210fa9359d756a9e6617abb07a92950cb61eed16', 'command line', '2026-12-29 22:04:04.050002+00', '2026-12-29 22:04:07.946+00', NULL);
INSERT INTO indexloom.api_keys VALUES ('32095366-2b11-4e89-a1f5-fd99cad026e9', 'editor', 'editor', 'ilk_GF9h0B', 'be439d00a9cad6e771f80be8c86dd0d1d6e3c16b0bb47fe2f9b831c07bf1e8a2', 'command line', '2026-12-29 22:04:04.044015+00', '2026-12-29 22:04:08.826+00', NULL);
INSERT INTO indexloom.audit_events VALUES (1, '2026-12-29 22:04:04.031769+00', 'command line', 'key.create', 'viewer', '87967ef6-5b6e-47d2-af15-57b47ed61a33', 'as viewer');
INSERT INTO indexloom.audit_events VALUES (2, '2026-12-29 22:04:04.044015+00', 'command line', 'key.create', 'editor', '32095366-2b11-4e89-a1f5-fd99cad026e9', 'as editor');
INSERT INTO indexloom.audit_events VALUES (3, '2026-12-29 22:04:04.050002+00', 'command line', 'key.create', 'admin', 'a450d894-3229-4494-8892-95b39f049175', 'as admin');
INSERT INTO indexloom.audit_events VALUES (4, '2026-12-29 22:04:07.624387+00', 'admin@example.com', 'user.set_up', 'admin@example.com', '3fbf2ace-fd63-4beb-8351-30bec7c0b579', 'as admin, by a link from command line');
INSERT INTO indexloom.audit_events VALUES (5, '2026-12-29 22:04:07.953879+00', 'key admin', 'invitation.create', 'viewer@example.com', NULL, 'as viewer');
INSERT INTO indexloom.audit_events VALUES (6, '2026-12-29 22:04:08.324134+00', 'key admin', 'connection.create', 'library', 'd98e153a-8c4a-428a-8153-7237d10da1d3', 'postgres');
INSERT INTO indexloom.audit_events VALUES (7, '2026-12-29 22:04:08.356814+00', 'key admin', 'connection.create', 'search', '646b19b4-bc15-4948-a0ce-ba4c55aa1f19', 'meilisearch');
INSERT INTO indexloom.audit_events VALUES (8, '2026-12-29 22:04:08.379602+00', 'key admin', 'connection.create', 'locked library', 'd6335c1d-6ca6-475b-9005-81e430b21b56', 'postgres');
INSERT INTO indexloom.audit_events VALUES (9, '2026-12-29 22:04:08.400689+00', 'key admin', 'connection.create', 'meilisearch', '3a096a97-c303-480a-b3fd-9f6a422b0a0f', 'meilisearch');
INSERT INTO indexloom.audit_events VALUES (10, '2026-12-29 22:04:08.424242+00', 'key admin', 'connection.create', 'opensearch', '962199fe-3bbe-4e9d-a15b-864622d25df4', 'opensearch');
INSERT INTO indexloom.audit_events VALUES (11, '2026-12-29 22:04:08.445559+00', 'key admin', 'connection.create', 'typesense', '8d880512-f02c-42e8-8493-038b9d276518', 'typesense');
INSERT INTO indexloom.audit_events VALUES (12, '2026-12-29 22:04:08.464126+00', 'key admin', 'connection.create', 'referenced', '4a04aa91-e9ac-4924-8b2d-539e0af71899', 'meilisearch');
INSERT INTO indexloom.audit_events VALUES (13, '2026-12-29 22:04:08.485455+00', 'key admin', 'connection.create', 'out', 'a7df1de4-4a6a-4791-819c-61344c470027', 'stdout');
INSERT INTO indexloom.audit_events VALUES (14, '2026-12-29 22:04:08.555209+00', 'key admin', 'webhook.create', 'on call', '2c57ed10-4124-4ddc-a592-6cc4ce336fd1', '127.0.0.1:42971');
INSERT INTO indexloom.audit_events VALUES (15, '2026-12-29 22:04:08.858235+00', 'key editor', 'pipeline.create', 'books', '067aa1e8-b6e5-4d25-b023-0457d57c0b9f', 'version 1');
INSERT INTO indexloom.audit_events VALUES (16, '2026-12-29 22:04:09.397909+00', 'key editor', 'pipeline.save', 'books', '067aa1e8-b6e5-4d25-b023-0457d57c0b9f', 'version 2');
INSERT INTO indexloom.audit_events VALUES (17, '2026-12-29 22:04:09.434751+00', 'key admin', 'pipeline.create', 'embeds', 'a55a5b62-e2a7-44dd-8363-74a8787fdcff', 'version 1');
INSERT INTO indexloom.audit_events VALUES (18, '2026-12-29 22:04:09.888242+00', 'key editor', 'schedule.create', 'books', '7113ee07-9743-49ce-8641-58e364a6efc9', 'verify at 0 3 29 2 * (UTC)');
INSERT INTO indexloom.audit_events VALUES (19, '2026-12-29 22:04:09.977198+00', 'key editor', 'pipeline.create', 'stops at a bad row', 'ca3be01d-0aad-430d-9b6c-98c62608e98b', 'version 1');
INSERT INTO indexloom.audit_events VALUES (20, '2026-12-29 22:04:10.01064+00', 'key editor', 'pipeline.create', 'wrong password', 'd59f7024-f37b-4e53-83b8-f668ab25500d', 'version 1');
INSERT INTO indexloom.audit_events VALUES (21, '2026-12-29 22:04:10.041812+00', 'key editor', 'pipeline.create', 'no engine', 'c44ad035-13e2-4081-887b-946a129d5660', 'version 1');
INSERT INTO indexloom.audit_events VALUES (22, '2026-12-29 22:04:10.090399+00', 'key editor', 'run.start', 'no engine', '1', 'Full load #1');
INSERT INTO indexloom.audit_events VALUES (23, '2026-12-29 22:04:10.124085+00', 'key editor', 'run.start', 'stops at a bad row', '3', 'Full load #3');
INSERT INTO indexloom.audit_events VALUES (24, '2026-12-29 22:04:10.103722+00', 'key editor', 'run.start', 'books', '2', 'Full load #2');
INSERT INTO indexloom.audit_events VALUES (25, '2026-12-29 22:04:10.120339+00', 'key editor', 'run.start', 'wrong password', '4', 'Full load #4');
INSERT INTO indexloom.audit_events VALUES (26, '2026-12-29 22:04:11.331248+00', 'key editor', 'run.start', 'books', '5', 'Verify #5');
INSERT INTO indexloom.audit_events VALUES (27, '2026-12-29 22:04:11.737349+00', 'key editor', 'run.start', 'books', '6', 'Live sync #6');
INSERT INTO indexloom.audit_events VALUES (28, '2026-12-29 22:04:14.843207+00', 'key editor', 'run.pause', 'books', '6', 'Live sync #6');
INSERT INTO indexloom.audit_events VALUES (29, '2026-12-29 22:04:15.401542+00', 'key editor', 'run.start', 'books', '7', 'Verify #7');
INSERT INTO indexloom.comparisons VALUES (7, 'search', 'rowdata-1', NULL, NULL, 'hash', NULL);
INSERT INTO indexloom.connections VALUES ('d98e153a-8c4a-428a-8153-7237d10da1d3', 'library', '{"type":"postgres","url":"postgres://postgres@127.0.0.1:16423/test_f58c67aa51"}', '["url"]', 'v1.rKYW8bh6VY_8LjFs.d5qUCBnbwCSV6ccr39PDuw.6Ch236CP1FxXy-vMYDjj-eVzp0W9P-5teEfYsqM3FobfilZkmHwWnZ1EdcY3HPEKY9oFRLHuhyt1wHBKq3Y0xca8RbT0BBO2qDChH8xiwIBbi2mJ4kFjpr57Zwm843PZo1OV-aQMxgoa2hBEm67qhI6V0_Wfcmiy1MOItkq3', '2026-12-29 22:04:08.324134+00', '2026-12-29 22:04:08.324134+00');
INSERT INTO indexloom.connections VALUES ('646b19b4-bc15-4948-a0ce-ba4c55aa1f19', 'search', '{"type":"meilisearch","url":"http://127.0.0.1:25461"}', '["apiKey"]', 'v1.hiq_u2pdHok_OI71.p8rarFGhrU6tl4F2_Xl0KA.02Mr0jOFR3K4j5sN4iqhs1s1GC2O5Kp3o2jSXJ3VJrcjcrCvi2C4KDF77HxuD-CUxzQXQV7sx6OWHNZSIXZOjEOii8EAKyO5f9VMHZk', '2026-12-29 22:04:08.356814+00', '2026-12-29 22:04:08.356814+00');
INSERT INTO indexloom.connections VALUES ('d6335c1d-6ca6-475b-9005-81e430b21b56', 'locked library', '{"type":"postgres","url":"postgres://postgres@127.0.0.1:16423/test_f58c67aa51"}', '["url"]', 'v1.SNiSxOjvQPXPhKLx.EJLIs6Dfu9h4aX8I_R762g.019rc70w_blzR0C7dkWgrOiCHuMTx7FZfvW-oYqygqVL5xk2D6U2QbkSnZxkgtqpruFOEVEENqdXvKekJll87Q-o8FjJgLbUTetPrJvvrZQeFA', '2026-12-29 22:04:08.379602+00', '2026-12-29 22:04:08.379602+00');
INSERT INTO indexloom.connections VALUES ('3a096a97-c303-480a-b3fd-9f6a422b0a0f', 'meilisearch', '{"type":"meilisearch","url":"http://127.0.0.1:25461"}', '["apiKey"]', 'v1.YTofXHMT_EateU4w.X-EiodfIxcXLGtefAE1QGA.cmUjJ9pVoHmiy0JJ48VdlzUYNQ41N1cQdnxZRA', '2026-12-29 22:04:08.400689+00', '2026-12-29 22:04:08.400689+00');
INSERT INTO indexloom.connections VALUES ('962199fe-3bbe-4e9d-a15b-864622d25df4', 'opensearch', '{"type":"opensearch","url":"http://app@127.0.0.1:27515","username":"app"}', '["password","url"]', 'v1.Imxdm3Fn5UzxBtB8.ucplOzEttMxWRNyLvp2qmw.l5KT8VtpLghhwmREqfc90QjqO1O72gntXRrRiXUHyeEGbm67EbMHUJHxccfAWHnRSjIsmywTxiKzwMU88RNA6vlbiA5H8dD9Kap_yhcyuca9ibqVG0GE', '2026-12-29 22:04:08.424242+00', '2026-12-29 22:04:08.424242+00');
INSERT INTO indexloom.connections VALUES ('8d880512-f02c-42e8-8493-038b9d276518', 'typesense', '{"type":"typesense","hosts":["127.0.0.1:27515"]}', '["apiKey"]', 'v1.ihB0RhWJL_mMwcKy.9C2pI1uLVtOcToGLNO2fgw.5OrtU2AQrFbRkXd_SZS7cScKhFqggqcQdcgCxA', '2026-12-29 22:04:08.445559+00', '2026-12-29 22:04:08.445559+00');
INSERT INTO indexloom.connections VALUES ('4a04aa91-e9ac-4924-8b2d-539e0af71899', 'referenced', '{"type":"meilisearch","url":"http://127.0.0.1:27515","apiKey":{"env":"SEARCH_KEY"}}', '[]', NULL, '2026-12-29 22:04:08.464126+00', '2026-12-29 22:04:08.464126+00');
INSERT INTO indexloom.connections VALUES ('a7df1de4-4a6a-4791-819c-61344c470027', 'out', '{"type":"stdout"}', '[]', NULL, '2026-12-29 22:04:08.485455+00', '2026-12-29 22:04:08.485455+00');
INSERT INTO indexloom.doubts VALUES ('067aa1e8-b6e5-4d25-b023-0457d57c0b9f', 'http://127.0.0.1:25461', 'books_books', 'rowdata-1', 'books', '["rowdata-1"]', '2026-12-29 22:04:15.450907+00', 0);
INSERT INTO indexloom.drift VALUES (1, 5, 'search', 'books', 'stale', 'rowdata-1', '["rowdata-1"]', '[{"path":"title","source":"\"rowdata first, revised\"","indexed":"\"rowdata first\""}]');
INSERT INTO indexloom.firing_alerts VALUES ('2c57ed10-4124-4ddc-a592-6cc4ce336fd1', '067aa1e8-b6e5-4d25-b023-0457d57c0b9f', 'rejections', '2026-12-29 22:04:11.643838+00');
INSERT INTO indexloom.firing_alerts VALUES ('2c57ed10-4124-4ddc-a592-6cc4ce336fd1', '067aa1e8-b6e5-4d25-b023-0457d57c0b9f', 'drift', '2026-12-29 22:04:11.643838+00');
INSERT INTO indexloom.firing_alerts VALUES ('2c57ed10-4124-4ddc-a592-6cc4ce336fd1', 'c44ad035-13e2-4081-887b-946a129d5660', 'failure', '2026-12-29 22:04:11.643838+00');
INSERT INTO indexloom.firing_alerts VALUES ('2c57ed10-4124-4ddc-a592-6cc4ce336fd1', 'ca3be01d-0aad-430d-9b6c-98c62608e98b', 'failure', '2026-12-29 22:04:11.643838+00');
INSERT INTO indexloom.firing_alerts VALUES ('2c57ed10-4124-4ddc-a592-6cc4ce336fd1', 'ca3be01d-0aad-430d-9b6c-98c62608e98b', 'rejections', '2026-12-29 22:04:11.643838+00');
INSERT INTO indexloom.firing_alerts VALUES ('2c57ed10-4124-4ddc-a592-6cc4ce336fd1', 'd59f7024-f37b-4e53-83b8-f668ab25500d', 'failure', '2026-12-29 22:04:11.643838+00');
INSERT INTO indexloom.generations VALUES (2, 'ca3be01d-0aad-430d-9b6c-98c62608e98b', 3, 1, 'search', 'http://127.0.0.1:25461', 'stops_at_a_bad_row_books', '2b5640a7', 'stops_at_a_bad_row_books__loom_59fb0a5405a4', 'loading', false, '{"name":"stops_at_a_bad_row_books","destination":{"connection":"search","indexPrefix":"stops at a bad row","maxRetries":0},"entries":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}],"key":["code"]}],"mapping":{"primaryKey":"_id","settings":{"searchableAttributes":["title"]}},"encodings":[{"id":{"from":"key","maxBytes":511,"legal":"^[A-Za-z0-9_-]+$","attribute":"_id"},"nulls":"write","timeFormat":"iso","point":"object"}],"notes":["The primary key is \"_id\", generated because the source key can hold characters that an id cannot."],"problems":[]}', NULL, NULL, NULL, '{}', '2026-12-29 22:04:10.872435+00', NULL, NULL, NULL, '{"address":"127.0.0.1:16423/test_f58c67aa51","database":"7724850191542096118/17050","position":"32496728","horizon":"839","timeline":"00000001"}', '[]', '[{"severity":"warning","code":"type_parsed","message":"\"pages\" reads text as integer: text in any other form rejects its document","path":["fields",2,"type"],"remedy":"Check the rows, or keep it as a keyword."}]', NULL, NULL, 0, NULL, '1798581843.355931 test_522748c795 16867', '[]', NULL, NULL, NULL, NULL, 0, NULL, '[]');
INSERT INTO indexloom.generations VALUES (1, '067aa1e8-b6e5-4d25-b023-0457d57c0b9f', 6, 2, 'search', 'http://127.0.0.1:25461', 'books_books', '9eab4a06', 'books_books__loom_74c53bcdc9b3', 'current', false, '{"name":"books_books","destination":{"connection":"search","indexPrefix":"books","maxRetries":0},"entries":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}],"key":["code"]}],"mapping":{"primaryKey":"_id","settings":{"searchableAttributes":["title"]}},"encodings":[{"id":{"from":"key","maxBytes":511,"legal":"^[A-Za-z0-9_-]+$","attribute":"_id"},"nulls":"write","timeFormat":"iso","point":"object"}],"notes":["The primary key is \"_id\", generated because the source key can hold characters that an id cannot."],"problems":[]}', NULL, NULL, '[["The publication indexloom_books was dropped or changed.","N0xdw1ZPVNoh"],["A row-level security policy changed.","zxy7ZqY4tIYK"],["books was renamed, dropped or replaced, or its partitions changed.","qHYyJ77Nz9v2"],["The column books.code was renamed, dropped or given another type.","DEZwLgHblE/e"],["The column books.title was renamed, dropped or given another type.","pK07LQblILrK"],["The column books.pages was renamed, dropped or given another type.","jr9kxFFaTCQK"],["books was truncated or rewritten.","qHYyJ77Nz9v2"],["The primary key or the row security of books changed.","kJrLSw3FboVQ"],["The replica identity of books changed.","NRuAKP2XU4xu"],["books was taken out of the publication.","jaWn8Qhj/c+2"]]', '{}', '2026-12-29 22:04:10.847388+00', '2026-12-29 22:04:11.241116+00', NULL, NULL, '{"address":"127.0.0.1:16423/test_f58c67aa51","database":"7724850191542096118/17050","position":"32494848","horizon":"838","timeline":"00000001"}', '[]', '[{"severity":"warning","code":"type_parsed","message":"\"pages\" reads text as integer: text in any other form rejects its document","path":["fields",2,"type"],"remedy":"Check the rows, or keep it as a keyword."}]', NULL, NULL, 1, '2026-12-29 22:04:12.277+00', '1798581843.355931 test_522748c795 16867', '[]', NULL, NULL, 1, '2026-12-29 22:04:12.261+00', 0, '[]', '[]');
INSERT INTO indexloom.index_owners VALUES ('http://127.0.0.1:25461', 'stops_at_a_bad_row_books', 'ca3be01d-0aad-430d-9b6c-98c62608e98b', false, true);
INSERT INTO indexloom.index_owners VALUES ('http://127.0.0.1:25461', 'books_books', '067aa1e8-b6e5-4d25-b023-0457d57c0b9f', true, true);
INSERT INTO indexloom.known_columns VALUES ('067aa1e8-b6e5-4d25-b023-0457d57c0b9f', '[{"schema":"public","table":"books","columns":["code","title","pages"]}]');
INSERT INTO indexloom.ledger VALUES (2, 3, '2026-12-29 22:04:11.047267+00', 'ccbad310-be88-e7cf-1044-3b669abe910a', 'rowdata-1', 'books', '["rowdata-1"]', 'load');
INSERT INTO indexloom.ledger VALUES (1, 6, '2026-12-29 22:04:14.282936+00', 'b666972e-460c-dcb0-796b-edb3b35e00cc', 'rowdata-1', 'books', '["rowdata-1"]', 'comparison');
INSERT INTO indexloom.leftover_slots VALUES ('4ba50e81-3177-4c65-ac3d-05be1b21dc4b', 'books', 'indexloom_in_another_server', 'indexloom_books', 'd98e153a-8c4a-428a-8153-7237d10da1d3', '127.0.0.1:16423/test_f58c67aa51', '7724850191542096118/17050', 'v1.hrINuDHcQDzqrIXj.XgDNekXajSusCQIgv2F-xw.SDogrI_GKta9TuRhs_3pciOY8n5ylAutGttOV-sK7r9QoKOY-SgYVASehratiYRJE8_CUvTQov5YqhVA8oLOAJrPPFPU_SxxJgGyewQ1--SYhB4bMY1desinuwp2lZXae6qf8Mej_YXHMh425uQkhpTvkX2QlrSsArYEjtoSOyGOYoTo2IQujiTUbu2W_B1c1RvCsP1Y97kg2-Oq', NULL, NULL, NULL, '2026-12-29 22:04:15.389198+00', false, 'Postgres did not answer.', '2026-12-29 22:04:15.389198+00');
INSERT INTO indexloom.links VALUES ('8d9a4d68-ee92-459a-a396-3f6d27afa972', 'invitation', '9045f954ec74af1811f111bbdbc654d7d7df66833db035dde234432f81e78cf5', 'viewer@example.com', 'viewer', 'key admin', '2026-12-29 22:04:07.953879+00', '2027-01-05 22:04:07.959+00');
INSERT INTO indexloom.migrations VALUES (1, 'cddfaec1ae728e9b5dd3a0e4d7c8819a0d55f25ebfc152b22e365ec2863c87e0', 1798236952680);
INSERT INTO indexloom.migrations VALUES (2, '36e1e78da06d3ece49f065f584ab8d9ebdabda12df11af617d913bf92b95d6b0', 1798568144746);
INSERT INTO indexloom.migrations VALUES (3, 'bc0447ba46b816011e0c91fc87be1ecfd95e428c2a5a7256fe06d41b7aabadc0', 1798580658187);
INSERT INTO indexloom.migrations VALUES (4, '702f436e61794e924806d849707370e15a785ca6e073f0c74dc8ad8df87e316c', 1798581690183);
INSERT INTO indexloom.option_secrets VALUES ('53632fbe-36c0-424e-b973-4f4ba92169d3', 'v1.UnKnCnV1ss-ICAgf.2TNkXlTCRfWaoATDl7cd4g.XK8o6ALcUjTAvKqm6UYA', '2026-12-29 22:04:09.434751+00');
INSERT INTO indexloom.pending_keys VALUES (3, 3, 1, 'books', '["rowdata-2"]', '5inMvJN5p5KFYZQ1J9MPjzgm5SaRIgWQOnXn0XEBCqA=', NULL, '2026-12-29 22:04:15.285+00', 'change');
INSERT INTO indexloom.pending_keys VALUES (4, 4, 1, 'books', '["rowdata-1"]', 'aS8ZFKlvReLu9TIRUi+LNR/zHsVtBWEShQPzZNy/hVg=', NULL, '2026-12-29 22:04:15.285+00', 'change');
INSERT INTO indexloom.pipeline_versions VALUES ('067aa1e8-b6e5-4d25-b023-0457d57c0b9f', 1, '{"name":"books","source":"library","destinations":[{"connection":"search","indexPrefix":"books","maxRetries":0}],"indexes":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}]}]}', '{"library":"d98e153a-8c4a-428a-8153-7237d10da1d3","search":"646b19b4-bc15-4948-a0ce-ba4c55aa1f19"}', 'key editor', NULL, '2026-12-29 22:04:08.858235+00', '[]');
INSERT INTO indexloom.pipeline_versions VALUES ('067aa1e8-b6e5-4d25-b023-0457d57c0b9f', 2, '{"name":"books","source":"library","onError":"skip","destinations":[{"connection":"search","indexPrefix":"books","maxRetries":0}],"indexes":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}]}]}', '{"library":"d98e153a-8c4a-428a-8153-7237d10da1d3","search":"646b19b4-bc15-4948-a0ce-ba4c55aa1f19"}', 'key editor', NULL, '2026-12-29 22:04:09.397909+00', '[]');
INSERT INTO indexloom.pipeline_versions VALUES ('a55a5b62-e2a7-44dd-8363-74a8787fdcff', 1, '{"name":"embeds","source":"library","destinations":[],"indexes":[{"name":"books","table":"books","options":{"meilisearch":{"settings":{"embedders":{"default":{"source":"openAi","apiKey":{"sealed":"53632fbe-36c0-424e-b973-4f4ba92169d3"}}}}}},"fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}]}]}', '{"library":"d98e153a-8c4a-428a-8153-7237d10da1d3"}', 'key admin', NULL, '2026-12-29 22:04:09.434751+00', '[]');
INSERT INTO indexloom.pipeline_versions VALUES ('ca3be01d-0aad-430d-9b6c-98c62608e98b', 1, '{"name":"stops at a bad row","source":"library","destinations":[{"connection":"search","indexPrefix":"stops at a bad row","maxRetries":0}],"indexes":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}]}]}', '{"library":"d98e153a-8c4a-428a-8153-7237d10da1d3","search":"646b19b4-bc15-4948-a0ce-ba4c55aa1f19"}', 'key editor', NULL, '2026-12-29 22:04:09.977198+00', '[]');
INSERT INTO indexloom.pipeline_versions VALUES ('d59f7024-f37b-4e53-83b8-f668ab25500d', 1, '{"name":"wrong password","source":"locked library","destinations":[{"connection":"out","indexPrefix":"wrong password","maxRetries":0}],"indexes":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}]}]}', '{"locked library":"d6335c1d-6ca6-475b-9005-81e430b21b56","out":"a7df1de4-4a6a-4791-819c-61344c470027"}', 'key editor', NULL, '2026-12-29 22:04:10.01064+00', '[]');
INSERT INTO indexloom.pipeline_versions VALUES ('c44ad035-13e2-4081-887b-946a129d5660', 1, '{"name":"no engine","source":"library","destinations":[{"connection":"meilisearch","indexPrefix":"no engine","maxRetries":0},{"connection":"opensearch","indexPrefix":"no engine","maxRetries":0},{"connection":"typesense","indexPrefix":"no engine","maxRetries":0}],"indexes":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}]}]}', '{"library":"d98e153a-8c4a-428a-8153-7237d10da1d3","meilisearch":"3a096a97-c303-480a-b3fd-9f6a422b0a0f","opensearch":"962199fe-3bbe-4e9d-a15b-864622d25df4","typesense":"8d880512-f02c-42e8-8493-038b9d276518"}', 'key editor', NULL, '2026-12-29 22:04:10.041812+00', '[]');
INSERT INTO indexloom.pipelines VALUES ('067aa1e8-b6e5-4d25-b023-0457d57c0b9f', 'books', 2, '2026-12-29 22:04:08.858235+00', '2026-12-29 22:04:09.397909+00');
INSERT INTO indexloom.pipelines VALUES ('a55a5b62-e2a7-44dd-8363-74a8787fdcff', 'embeds', 1, '2026-12-29 22:04:09.434751+00', '2026-12-29 22:04:09.434751+00');
INSERT INTO indexloom.pipelines VALUES ('ca3be01d-0aad-430d-9b6c-98c62608e98b', 'stops at a bad row', 1, '2026-12-29 22:04:09.977198+00', '2026-12-29 22:04:09.977198+00');
INSERT INTO indexloom.pipelines VALUES ('d59f7024-f37b-4e53-83b8-f668ab25500d', 'wrong password', 1, '2026-12-29 22:04:10.01064+00', '2026-12-29 22:04:10.01064+00');
INSERT INTO indexloom.pipelines VALUES ('c44ad035-13e2-4081-887b-946a129d5660', 'no engine', 1, '2026-12-29 22:04:10.041812+00', '2026-12-29 22:04:10.041812+00');
INSERT INTO indexloom.ranges VALUES (1, 3, 2, 'books', NULL, NULL, true, 'ee378bbc-fbb8-43ea-82e5-6faaf8237352', NULL, 1, false, 1, 1);
INSERT INTO indexloom.ranges VALUES (2, 2, 1, 'books', NULL, NULL, true, 'ee378bbc-fbb8-43ea-82e5-6faaf8237352', '2026-12-29 22:04:26.012322+00', 1, true, 1, 1);
INSERT INTO indexloom.rejections VALUES (1, 'ca3be01d-0aad-430d-9b6c-98c62608e98b', 3, 2, 'search', 'books', '["rowdata-2"]', '5inMvJN5p5KFYZQ1J9MPjzgm5SaRIgWQOnXn0XEBCqA=', 'rowdata-2', 'cast_failed', '"pages" holds "rowdata many", which is not an integer.', 'pages', '{"_id":"rowdata-2","code":"rowdata-2","title":"rowdata second","pages":"rowdata many"}', false, '2026-12-29 22:04:11.047267+00', NULL);
INSERT INTO indexloom.rejections VALUES (2, '067aa1e8-b6e5-4d25-b023-0457d57c0b9f', 6, 1, 'search', 'books', '["rowdata-2"]', '5inMvJN5p5KFYZQ1J9MPjzgm5SaRIgWQOnXn0XEBCqA=', 'rowdata-2', 'cast_failed', '"pages" holds "rowdata many", which is not an integer.', 'pages', '{"_id":"rowdata-2","code":"rowdata-2","title":"rowdata second, revised","pages":"rowdata many"}', true, '2026-12-29 22:04:14.282936+00', '0c3ecd28-051f-4923-3167-2c67f84873a2');
INSERT INTO indexloom.run_events VALUES (1, 1, '2026-12-29 22:04:10.090399+00', 'info', 'Queued.', 'queued', NULL);
INSERT INTO indexloom.run_events VALUES (2, 2, '2026-12-29 22:04:10.103722+00', 'info', 'Queued.', 'queued', NULL);
INSERT INTO indexloom.run_events VALUES (3, 3, '2026-12-29 22:04:10.124085+00', 'info', 'Queued.', 'queued', NULL);
INSERT INTO indexloom.run_events VALUES (4, 4, '2026-12-29 22:04:10.120339+00', 'info', 'Queued.', 'queued', NULL);
INSERT INTO indexloom.run_events VALUES (5, 1, '2026-12-29 22:04:10.331697+00', 'error', '"opensearch" and "typesense" would both write no_engine_books on the same server.', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (6, 3, '2026-12-29 22:04:10.483849+00', 'info', 'Preparing.', 'preparing', NULL);
INSERT INTO indexloom.run_events VALUES (7, 2, '2026-12-29 22:04:10.573537+00', 'info', 'Preparing.', 'preparing', NULL);
INSERT INTO indexloom.run_events VALUES (8, 4, '2026-12-29 22:04:10.596974+00', 'info', 'Preparing.', 'preparing', NULL);
INSERT INTO indexloom.run_events VALUES (9, 4, '2026-12-29 22:04:10.701747+00', 'error', 'wrong_password_books in out: Postgres refused the user name or password: password authentication failed for user "postgres"', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (10, 3, '2026-12-29 22:04:10.733971+00', 'warning', '"pages" reads text as integer: text in any other form rejects its document', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (11, 2, '2026-12-29 22:04:10.815189+00', 'warning', '"pages" reads text as integer: text in any other form rejects its document', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (12, 3, '2026-12-29 22:04:10.949922+00', 'info', 'stops_at_a_bad_row_books in search: The primary key is "_id", generated because the source key can hold characters that an id cannot.', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (13, 3, '2026-12-29 22:04:10.958613+00', 'info', 'Loading.', 'loading', NULL);
INSERT INTO indexloom.run_events VALUES (14, 2, '2026-12-29 22:04:10.964123+00', 'info', 'books_books in search: The primary key is "_id", generated because the source key can hold characters that an id cannot.', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (15, 2, '2026-12-29 22:04:10.986151+00', 'info', 'Loading.', 'loading', NULL);
INSERT INTO indexloom.run_events VALUES (16, 3, '2026-12-29 22:04:11.064041+00', 'error', 'stops_at_a_bad_row_books in search: A document was rejected, and the pipeline is set to stop at the first one.', NULL, 'stops_at_a_bad_row_books in search: The document with the key rowdata-2 of books was rejected: "pages" holds "rowdata many", which is not an integer.');
INSERT INTO indexloom.run_events VALUES (17, 2, '2026-12-29 22:04:11.122637+00', 'info', 'Waiting for the engine.', 'waiting', NULL);
INSERT INTO indexloom.run_events VALUES (18, 2, '2026-12-29 22:04:11.170473+00', 'info', 'Swapping.', 'swapping', NULL);
INSERT INTO indexloom.run_events VALUES (19, 2, '2026-12-29 22:04:11.248502+00', 'info', 'books_books in search now serves version 2.', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (20, 5, '2026-12-29 22:04:11.331248+00', 'info', 'Queued.', 'queued', NULL);
INSERT INTO indexloom.run_events VALUES (21, 5, '2026-12-29 22:04:11.412479+00', 'info', 'Comparing the index with the source.', 'comparing', NULL);
INSERT INTO indexloom.run_events VALUES (22, 5, '2026-12-29 22:04:11.466784+00', 'warning', '"pages" reads text as integer: text in any other form rejects its document', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (23, 6, '2026-12-29 22:04:11.737349+00', 'info', 'Queued.', 'queued', NULL);
INSERT INTO indexloom.run_events VALUES (24, 6, '2026-12-29 22:04:11.895189+00', 'warning', 'max_slot_wal_keep_size is unset, so while no Indexloom process runs to apply maxRetainedWalMb, the slot holds WAL without limit.', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (25, 6, '2026-12-29 22:04:12.128941+00', 'warning', 'books_books will be compared with the source. Live sync has started, and the source may have changed since the last run.', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (26, 6, '2026-12-29 22:04:12.245782+00', 'info', 'Comparing the index with the source.', 'comparing', NULL);
INSERT INTO indexloom.run_events VALUES (27, 6, '2026-12-29 22:04:14.765604+00', 'info', 'Following changes.', 'following', NULL);
INSERT INTO indexloom.run_events VALUES (28, 6, '2026-12-29 22:04:14.843207+00', 'info', 'Paused by key editor.', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (29, 7, '2026-12-29 22:04:15.401542+00', 'info', 'Queued.', 'queued', NULL);
INSERT INTO indexloom.run_targets VALUES (3, 4, 'out', 'books', 'wrong_password_books', 'failed', 'preparing', '{"code":"source_authentication","message":"Postgres refused the user name or password: password authentication failed for user \"postgres\"","remedy":"Correct the connection''s user and password."}', true, NULL, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO indexloom.run_targets VALUES (1, 3, 'search', 'books', 'stops_at_a_bad_row_books', 'failed', 'loading', '{"code":"document_rejected","message":"The document with the key rowdata-2 of books was rejected: \"pages\" holds \"rowdata many\", which is not an integer.","remedy":"Correct the row or the mapping, or set onError to skip, which lists such documents and carries on."}', true, 2, 2, 1, 1, 0, 160, 6, 60, 0, 0, 0, 0, 0, 0);
INSERT INTO indexloom.run_targets VALUES (2, 2, 'search', 'books', 'books_books', 'succeeded', 'swapping', NULL, true, 2, 2, 1, 1, 0, 160, 5, 28, 0, 0, 0, 0, 0, 0);
INSERT INTO indexloom.run_targets VALUES (4, 5, 'search', 'books', 'books_books', 'succeeded', 'comparing', NULL, true, 2, 2, 0, 1, 0, 0, 3, 0, 0, 1, 0, 0, 0, 0);
INSERT INTO indexloom.run_targets VALUES (5, 6, 'search', 'books', 'books_books', 'running', 'following', NULL, true, NULL, 2, 1, 1, 0, 83, 7, 36, 0, 0, 0, 0, 0, 1);
INSERT INTO indexloom.runs VALUES (1, 'c44ad035-13e2-4081-887b-946a129d5660', 1, 'full', '{}', 'failed', 'queued', NULL, false, 'ee378bbc-fbb8-43ea-82e5-6faaf8237352', 1, 'manual', 'key editor', '{"code":"invalid_pipeline","message":"\"opensearch\" and \"typesense\" would both write no_engine_books on the same server.","remedy":"Remove one, or give it another indexPrefix."}', '2026-12-29 22:04:10.090399+00', '2026-12-29 22:04:10.173222+00', '2026-12-29 22:04:10.340251+00', 0);
INSERT INTO indexloom.runs VALUES (4, 'd59f7024-f37b-4e53-83b8-f668ab25500d', 1, 'full', '{}', 'failed', 'preparing', NULL, false, 'ee378bbc-fbb8-43ea-82e5-6faaf8237352', 1, 'manual', 'key editor', '{"code":"source_authentication","message":"Postgres refused the user name or password: password authentication failed for user \"postgres\"","remedy":"Correct the connection''s user and password."}', '2026-12-29 22:04:10.120339+00', '2026-12-29 22:04:10.270775+00', '2026-12-29 22:04:10.715655+00', 0);
INSERT INTO indexloom.runs VALUES (3, 'ca3be01d-0aad-430d-9b6c-98c62608e98b', 1, 'full', '{}', 'failed', 'loading', NULL, false, 'ee378bbc-fbb8-43ea-82e5-6faaf8237352', 1, 'manual', 'key editor', '{"code":"document_rejected","message":"The document with the key rowdata-2 of books was rejected: \"pages\" holds \"rowdata many\", which is not an integer.","remedy":"Correct the row or the mapping, or set onError to skip, which lists such documents and carries on."}', '2026-12-29 22:04:10.124085+00', '2026-12-29 22:04:10.206255+00', '2026-12-29 22:04:11.069653+00', 0);
INSERT INTO indexloom.runs VALUES (2, '067aa1e8-b6e5-4d25-b023-0457d57c0b9f', 2, 'full', '{}', 'rejections', 'swapping', NULL, false, 'ee378bbc-fbb8-43ea-82e5-6faaf8237352', 1, 'manual', 'key editor', NULL, '2026-12-29 22:04:10.103722+00', '2026-12-29 22:04:10.27378+00', '2026-12-29 22:04:11.255192+00', 0);
INSERT INTO indexloom.runs VALUES (5, '067aa1e8-b6e5-4d25-b023-0457d57c0b9f', 2, 'verify', '{}', 'drift', 'comparing', NULL, false, 'ee378bbc-fbb8-43ea-82e5-6faaf8237352', 1, 'manual', 'key editor', NULL, '2026-12-29 22:04:11.331248+00', '2026-12-29 22:04:11.354522+00', '2026-12-29 22:04:11.588408+00', 0);
INSERT INTO indexloom.runs VALUES (6, '067aa1e8-b6e5-4d25-b023-0457d57c0b9f', 2, 'live', '{}', 'paused', 'following', 'pause', false, 'ee378bbc-fbb8-43ea-82e5-6faaf8237352', 1, 'manual', 'key editor', NULL, '2026-12-29 22:04:11.737349+00', '2026-12-29 22:04:11.752557+00', NULL, 0);
INSERT INTO indexloom.runs VALUES (7, '067aa1e8-b6e5-4d25-b023-0457d57c0b9f', 2, 'verify', '{}', 'queued', 'queued', NULL, false, NULL, 0, 'manual', 'key editor', NULL, '2026-12-29 22:04:15.401542+00', NULL, NULL, 0);
INSERT INTO indexloom.samples VALUES (1, 3, 'ca3be01d-0aad-430d-9b6c-98c62608e98b', '2026-12-29 22:04:10.493301+00', 0, NULL, NULL, NULL, 0, 0);
INSERT INTO indexloom.samples VALUES (2, 2, '067aa1e8-b6e5-4d25-b023-0457d57c0b9f', '2026-12-29 22:04:10.581422+00', 0, NULL, NULL, NULL, 0, 0);
INSERT INTO indexloom.samples VALUES (3, 4, 'd59f7024-f37b-4e53-83b8-f668ab25500d', '2026-12-29 22:04:10.600549+00', 0, NULL, NULL, NULL, 0, 0);
INSERT INTO indexloom.samples VALUES (4, 4, 'd59f7024-f37b-4e53-83b8-f668ab25500d', '2026-12-29 22:04:10.705384+00', 0, NULL, NULL, NULL, 0, 0);
INSERT INTO indexloom.samples VALUES (5, 3, 'ca3be01d-0aad-430d-9b6c-98c62608e98b', '2026-12-29 22:04:11.066073+00', 1, NULL, NULL, NULL, 0, 0);
INSERT INTO indexloom.samples VALUES (6, 2, '067aa1e8-b6e5-4d25-b023-0457d57c0b9f', '2026-12-29 22:04:11.251179+00', 1, NULL, NULL, NULL, 0, 0);
INSERT INTO indexloom.samples VALUES (7, 5, '067aa1e8-b6e5-4d25-b023-0457d57c0b9f', '2026-12-29 22:04:11.414986+00', 0, NULL, NULL, NULL, 0, 0);
INSERT INTO indexloom.samples VALUES (8, 5, '067aa1e8-b6e5-4d25-b023-0457d57c0b9f', '2026-12-29 22:04:11.580695+00', 0, NULL, NULL, NULL, 0, 0);
INSERT INTO indexloom.samples VALUES (9, 6, '067aa1e8-b6e5-4d25-b023-0457d57c0b9f', '2026-12-29 22:04:11.965825+00', 0, 0, 0, NULL, 0, 0);
INSERT INTO indexloom.samples VALUES (10, 6, '067aa1e8-b6e5-4d25-b023-0457d57c0b9f', '2026-12-29 22:04:14.979799+00', 1, 0, 0, 23944, 0, 1);
INSERT INTO indexloom.samples VALUES (11, 6, '067aa1e8-b6e5-4d25-b023-0457d57c0b9f', '2026-12-29 22:04:15.233103+00', 1, 253, 0, 28024, 0, 1);
INSERT INTO indexloom.schedules VALUES ('7113ee07-9743-49ce-8641-58e364a6efc9', '067aa1e8-b6e5-4d25-b023-0457d57c0b9f', 'verify', '0 3 29 2 *', 'UTC', true, '2028-02-29 03:00:00+00', NULL, NULL, '2026-12-29 22:04:09.888242+00');
INSERT INTO indexloom.sessions VALUES ('194a5df8-f6cd-4ebb-83f3-465fa34b338e', '3fbf2ace-fd63-4beb-8351-30bec7c0b579', 'eJZVYKFVcFxV0GZekRA1YE5MW2krWAcd', '', '', '2027-01-12 22:04:07.877+00', '2026-12-29 22:04:07.878+00', '2026-12-29 22:04:07.878+00');
INSERT INTO indexloom.sign_in_attempts VALUES ('overall', 1, '2026-12-29 22:05:08.000679+00');
INSERT INTO indexloom.sign_in_attempts VALUES ('ba278321d08c10713ee4f0826eb57f4d1610b325a6c3c32a118296871cd4e79d', 1, '2026-12-29 22:19:08.003844+00');
INSERT INTO indexloom.streams VALUES ('067aa1e8-b6e5-4d25-b023-0457d57c0b9f', 'd98e153a-8c4a-428a-8153-7237d10da1d3', 'indexloom_067aa1e8b6e54d25b0230457d57c0b9f', 'indexloom_books', '127.0.0.1:16423/test_f58c67aa51', '7724850191542096118/17050', 'v1.hrINuDHcQDzqrIXj.XgDNekXajSusCQIgv2F-xw.SDogrI_GKta9TuRhs_3pciOY8n5ylAutGttOV-sK7r9QoKOY-SgYVASehratiYRJE8_CUvTQov5YqhVA8oLOAJrPPFPU_SxxJgGyewQ1--SYhB4bMY1desinuwp2lZXae6qf8Mej_YXHMh425uQkhpTvkX2QlrSsArYEjtoSOyGOYoTo2IQujiTUbu2W_B1c1RvCsP1Y97kg2-Oq', NULL, NULL, NULL, '2026-12-29 22:04:11.901838+00', '{"database":"7724850191542096118/16384","startedAt":"1798581843.355931","listensAt":"127.0.0.1:16423"}', 32588352, 32563944, NULL);
INSERT INTO indexloom.users VALUES ('3fbf2ace-fd63-4beb-8351-30bec7c0b579', 'admin@example.com', 'admin@example.com', false, NULL, 'admin', '2026-12-29 22:04:07.624387+00', '2026-12-29 22:04:07.624387+00');
INSERT INTO indexloom.webhooks VALUES ('2c57ed10-4124-4ddc-a592-6cc4ce336fd1', 'on call', '127.0.0.1:42971', 'v1.h-BDjcE5HsssUdXB.FpqTNd-CKa8zkMsRzA2Ijg.JXvjfdvi0NlCOtJXyABZHBfbP7i4kujTQOV0Meca7I08koPoAoTrdea3Lg', 'v1.HJCNKpFt-qfruMJU.oV0be9bRCu-h8T5zPwQjNA.HwRTyKHOw4_GG1JN5tCrKxU6s4vXWv7Eew_e8o1CtgC33cZ7jB2PmUaT2k-JJ6DghoI', '["failure","rejections","drift","mends","lag","wal"]', 60, 1024, true, '2026-12-29 22:04:08.555209+00');
INSERT INTO indexloom.workers VALUES ('ee378bbc-fbb8-43ea-82e5-6faaf8237352', 'worker.example.com', 4365, false, 'pool-91a357cbe221006b98', 131481600, '2026-12-29 22:04:07.002145+00', '2026-12-29 22:04:14.505653+00');
INSERT INTO indexloom_queue._private_jobs OVERRIDING SYSTEM VALUE VALUES (12, NULL, 1, '{"runId" : 7}', 0, '2026-12-29 22:04:15.401542+00', 0, 1, NULL, '2026-12-29 22:04:15.401542+00', '2026-12-29 22:04:15.401542+00', 'run:7', NULL, NULL, 0, '{"batch": true}', DEFAULT);
INSERT INTO indexloom_queue._private_tasks OVERRIDING SYSTEM VALUE VALUES (1, 'run');
INSERT INTO indexloom_queue._private_tasks OVERRIDING SYSTEM VALUE VALUES (2, 'ranges');
INSERT INTO indexloom_queue.migrations VALUES (1, '2026-12-29 22:04:03.889905+00', true);
INSERT INTO indexloom_queue.migrations VALUES (2, '2026-12-29 22:04:03.906805+00', false);
INSERT INTO indexloom_queue.migrations VALUES (3, '2026-12-29 22:04:03.914807+00', true);
INSERT INTO indexloom_queue.migrations VALUES (4, '2026-12-29 22:04:03.921602+00', false);
INSERT INTO indexloom_queue.migrations VALUES (5, '2026-12-29 22:04:03.926937+00', false);
INSERT INTO indexloom_queue.migrations VALUES (6, '2026-12-29 22:04:03.932101+00', false);
INSERT INTO indexloom_queue.migrations VALUES (7, '2026-12-29 22:04:03.937275+00', false);
INSERT INTO indexloom_queue.migrations VALUES (8, '2026-12-29 22:04:03.94217+00', false);
INSERT INTO indexloom_queue.migrations VALUES (9, '2026-12-29 22:04:03.946706+00', false);
INSERT INTO indexloom_queue.migrations VALUES (10, '2026-12-29 22:04:03.949464+00', false);
INSERT INTO indexloom_queue.migrations VALUES (11, '2026-12-29 22:04:03.951286+00', true);
INSERT INTO indexloom_queue.migrations VALUES (12, '2026-12-29 22:04:03.991078+00', false);
INSERT INTO indexloom_queue.migrations VALUES (13, '2026-12-29 22:04:03.995524+00', true);
INSERT INTO indexloom_queue.migrations VALUES (14, '2026-12-29 22:04:04.001018+00', true);
INSERT INTO indexloom_queue.migrations VALUES (15, '2026-12-29 22:04:04.005091+00', false);
INSERT INTO indexloom_queue.migrations VALUES (16, '2026-12-29 22:04:04.008114+00', true);
INSERT INTO indexloom_queue.migrations VALUES (17, '2026-12-29 22:04:04.015503+00', false);
INSERT INTO indexloom_queue.migrations VALUES (18, '2026-12-29 22:04:04.021108+00', false);
INSERT INTO indexloom_queue.migrations VALUES (19, '2026-12-29 22:04:04.026706+00', true);
SELECT pg_catalog.setval('indexloom.alert_deliveries_id_seq', 6, true);
SELECT pg_catalog.setval('indexloom.audit_events_id_seq', 29, true);
SELECT pg_catalog.setval('indexloom.drift_id_seq', 1, true);
SELECT pg_catalog.setval('indexloom.generations_id_seq', 2, true);
SELECT pg_catalog.setval('indexloom.migrations_id_seq', 4, true);
SELECT pg_catalog.setval('indexloom.pending_keys_position_seq', 4, true);
SELECT pg_catalog.setval('indexloom.pending_keys_revision_seq', 4, true);
SELECT pg_catalog.setval('indexloom.ranges_id_seq', 2, true);
SELECT pg_catalog.setval('indexloom.rejections_id_seq', 3, true);
SELECT pg_catalog.setval('indexloom.run_events_id_seq', 29, true);
SELECT pg_catalog.setval('indexloom.run_targets_id_seq', 6, true);
SELECT pg_catalog.setval('indexloom.runs_id_seq', 7, true);
SELECT pg_catalog.setval('indexloom.samples_id_seq', 11, true);
SELECT pg_catalog.setval('indexloom_queue.job_queues_id_seq', 1, false);
SELECT pg_catalog.setval('indexloom_queue.jobs_id_seq1', 12, true);
SELECT pg_catalog.setval('indexloom_queue.tasks_id_seq', 14, true);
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
