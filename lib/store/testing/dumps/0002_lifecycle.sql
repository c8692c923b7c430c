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
    warnings json DEFAULT '[]'::json NOT NULL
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
    changed_at timestamp with time zone DEFAULT now() NOT NULL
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
    at timestamp with time zone DEFAULT now() NOT NULL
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
    extra bigint DEFAULT 0 NOT NULL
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
    retained_wal_bytes bigint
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
INSERT INTO indexloom.accounts VALUES ('7c707fec-bc30-4981-97bf-3a0c75bcec6c', '24eb3269-9416-4f05-8633-62c4cee51c27', '24eb3269-9416-4f05-8633-62c4cee51c27', 'credential', 'e4f9cb49c96cc31c97205eb4d3a004f3:8d73035159aec919e095e43d7204259a089524edb07835e323dc979aa4c7fc2f917e39424bd17e8a3825eb87b6e852cab1ca3434731892bc55e16c2c06c6859b', NULL, NULL, NULL, NULL, NULL, NULL, '2026-12-29 21:44:51.027506+00', '2026-12-29 21:44:51.027506+00');
INSERT INTO indexloom.alert_deliveries VALUES (1, '26fde609-6940-4311-a116-ccf3358b251c', 'dbfa0ae9-45d8-4636-8db9-ff34ee10fb44 rejections', 'books: 1 document was rejected, so search lacks or misstates it.', '{"text":"🔴 books: 1 document was rejected, so search lacks or misstates it.","event":"firing","kind":"rejections","pipeline":{"id":"dbfa0ae9-45d8-4636-8db9-ff34ee10fb44","name":"books"},"message":"1 document was rejected, so search lacks or misstates it.","at":"2026-12-29T21:44:53.572Z"}', 'pending', 0, NULL, '2026-12-29 21:44:53.572856+00', '2026-12-29 21:44:53.572856+00', NULL);
INSERT INTO indexloom.alert_deliveries VALUES (2, '26fde609-6940-4311-a116-ccf3358b251c', 'dbfa0ae9-45d8-4636-8db9-ff34ee10fb44 drift', 'books: Verify #5 found 1 document that differs from the source.', '{"text":"🔴 books: Verify #5 found 1 document that differs from the source.","event":"firing","kind":"drift","pipeline":{"id":"dbfa0ae9-45d8-4636-8db9-ff34ee10fb44","name":"books"},"message":"Verify #5 found 1 document that differs from the source.","at":"2026-12-29T21:44:53.572Z"}', 'pending', 0, NULL, '2026-12-29 21:44:53.572856+00', '2026-12-29 21:44:53.572856+00', NULL);
INSERT INTO indexloom.alert_deliveries VALUES (3, '26fde609-6940-4311-a116-ccf3358b251c', '708cae3d-1f2a-4e5e-a797-25fd9d44914f failure', 'no engine: Full load #3 failed. "opensearch" and "typesense" would both write no_engine_books on the same server.', '{"text":"🔴 no engine: Full load #3 failed. \"opensearch\" and \"typesense\" would both write no_engine_books on the same server.","event":"firing","kind":"failure","pipeline":{"id":"708cae3d-1f2a-4e5e-a797-25fd9d44914f","name":"no engine"},"message":"Full load #3 failed. \"opensearch\" and \"typesense\" would both write no_engine_books on the same server.","at":"2026-12-29T21:44:53.572Z"}', 'pending', 0, NULL, '2026-12-29 21:44:53.572856+00', '2026-12-29 21:44:53.572856+00', NULL);
INSERT INTO indexloom.alert_deliveries VALUES (4, '26fde609-6940-4311-a116-ccf3358b251c', 'dedccefe-7f60-4571-b06e-103005050f22 failure', 'stops at a bad row: Full load #4 failed. A document was rejected, and the pipeline is set to stop at the first one.', '{"text":"🔴 stops at a bad row: Full load #4 failed. A document was rejected, and the pipeline is set to stop at the first one.","event":"firing","kind":"failure","pipeline":{"id":"dedccefe-7f60-4571-b06e-103005050f22","name":"stops at a bad row"},"message":"Full load #4 failed. A document was rejected, and the pipeline is set to stop at the first one.","at":"2026-12-29T21:44:53.572Z"}', 'pending', 0, NULL, '2026-12-29 21:44:53.572856+00', '2026-12-29 21:44:53.572856+00', NULL);
INSERT INTO indexloom.alert_deliveries VALUES (5, '26fde609-6940-4311-a116-ccf3358b251c', 'dedccefe-7f60-4571-b06e-103005050f22 rejections', 'stops at a bad row: 1 document was rejected, so search lacks or misstates it.', '{"text":"🔴 stops at a bad row: 1 document was rejected, so search lacks or misstates it.","event":"firing","kind":"rejections","pipeline":{"id":"dedccefe-7f60-4571-b06e-103005050f22","name":"stops at a bad row"},"message":"1 document was rejected, so search lacks or misstates it.","at":"2026-12-29T21:44:53.572Z"}', 'pending', 0, NULL, '2026-12-29 21:44:53.572856+00', '2026-12-29 21:44:53.572856+00', NULL);
INSERT INTO indexloom.alert_deliveries VALUES (6, '26fde609-6940-4311-a116-ccf3358b251c', '2f7e60f4-8de0-4bb8-8a64-177e332cc9a8 failure', 'wrong password: Full load #2 failed. Postgres refused the user name or password: password authentication failed for user "postgres"', '{"text":"🔴 wrong password: Full load #2 failed. Postgres refused the user name or password: password authentication failed for user \"postgres\"","event":"firing","kind":"failure","pipeline":{"id":"2f7e60f4-8de0-4bb8-8a64-177e332cc9a8","name":"wrong password"},"message":"Full load #2 failed. Postgres refused the user name or password: password authentication failed for user \"postgres\"","at":"2026-12-29T21:44:53.572Z"}', 'pending', 0, NULL, '2026-12-29 21:44:53.572856+00', '2026-12-29 21:44:53.572856+00', NULL);
INSERT INTO indexloom.api_keys VALUES ('2d416efa-d110-49b3-9ac4-2e91f860c782', 'viewer', 'viewer', 'ilk_pHvLY1', '0b82db90798f27a8129c127cb699437d8a8d1e8d4fc66242c66c86de67b9f680', 'command line', '2026-12-29 21:44:48.949549+00', NULL, NULL);
INSERT INTO indexloom.api_keys VALUES ('768620a3-27e5-4cb8-a95f-38ab6ccee343', 'admin', 'admin', 'ilk_bFb4PP', 'fcc40ebf8f28fb83c6ec5cddca7fbfb22b6b9ba21ba85e5a4055c3b61a2c8c7e', 'command line', '2026-12-29 21:44:48.958944+00', '2026-12-29 21:44:51.262+00', NULL);
INSERT INTO indexloom.api_keys VALUES ('8d101204-404a-42e2-a9e6-6f9401b5c98a', 'editor', 'editor', 'ilk_mdGcZa', 'b6289cc86aa7498621b917887e5f5b6e3459611d6dccfab29f120a1bbcf73adf', 'command line', '2026-12-29 21:44:48.95582+00', '2026-12-29 21:44:51.752+00', NULL);
INSERT INTO indexloom.audit_events VALUES (1, '2026-12-29 21:44:48.949549+00', 'command line', 'key.create', 'viewer', '2d416efa-d110-49b3-9ac4-2e91f860c782', 'as viewer');
INSERT INTO indexloom.audit_events VALUES (2, '2026-12-29 21:44:48.95582+00', 'command line', 'key.create', 'editor', '8d101204-404a-42e2-a9e6-6f9401b5c98a', 'as editor');
INSERT INTO indexloom.audit_events VALUES (3, '2026-12-29 21:44:48.958944+00', 'command line', 'key.create', 'admin', '768620a3-27e5-4cb8-a95f-38ab6ccee343', 'as admin');
INSERT INTO indexloom.audit_events VALUES (4, '2026-12-29 21:44:51.027506+00', 'admin@example.com', 'user.set_up', 'admin@example.com', '24eb3269-9416-4f05-8633-62c4cee51c27', 'as admin, by a link from command line');
INSERT INTO indexloom.audit_events VALUES (5, '2026-12-29 21:44:51.267028+00', 'key admin', 'invitation.create', 'viewer@example.com', NULL, 'as viewer');
INSERT INTO indexloom.audit_events VALUES (6, '2026-12-29 21:44:51.478916+00', 'key admin', 'connection.create', 'library', '724995ac-58f8-40d6-a39e-c226611e313b', 'postgres');
INSERT INTO indexloom.audit_events VALUES (7, '2026-12-29 21:44:51.497658+00', 'key admin', 'connection.create', 'search', 'cdfa62fe-de65-447b-9014-77c4cbb0ee26', 'meilisearch');
INSERT INTO indexloom.audit_events VALUES (8, '2026-12-29 21:44:51.507778+00', 'key admin', 'connection.create', 'locked library', 'b28ecb70-9ee8-4a81-802c-51857c9a2fbc', 'postgres');
INSERT INTO indexloom.audit_events VALUES (9, '2026-12-29 21:44:51.516761+00', 'key admin', 'connection.create', 'meilisearch', 'fd70cd30-8a36-4bdb-a3bf-6f0f6991ee6b', 'meilisearch');
INSERT INTO indexloom.audit_events VALUES (10, '2026-12-29 21:44:51.532771+00', 'key admin', 'connection.create', 'opensearch', '4eb84649-e865-48ec-8fbc-6ecc738f0623', 'opensearch');
INSERT INTO indexloom.audit_events VALUES (11, '2026-12-29 21:44:51.543342+00', 'key admin', 'connection.create', 'typesense', '990f7f25-ff9b-4820-ad74-d1b30a7add75', 'typesense');
INSERT INTO indexloom.audit_events VALUES (12, '2026-12-29 21:44:51.554218+00', 'key admin', 'connection.create', 'referenced', 'a3f3785d-e4b1-452e-8434-8a78ab73c513', 'meilisearch');
INSERT INTO indexloom.audit_events VALUES (13, '2026-12-29 21:44:51.56454+00', 'key admin', 'connection.create', 'out', '3ff40f28-fd84-49f1-b91f-cc76701e0141', 'stdout');
INSERT INTO indexloom.audit_events VALUES (14, '2026-12-29 21:44:51.586813+00', 'key admin', 'webhook.create', 'on call', '26fde609-6940-4311-a116-ccf3358b251c', '127.0.0.1:46005');
INSERT INTO indexloom.audit_events VALUES (15, '2026-12-29 21:44:51.780011+00', 'key editor', 'pipeline.create', 'books', 'dbfa0ae9-45d8-4636-8db9-ff34ee10fb44', 'version 1');
INSERT INTO indexloom.audit_events VALUES (16, '2026-12-29 21:44:52.086073+00', 'key editor', 'pipeline.save', 'books', 'dbfa0ae9-45d8-4636-8db9-ff34ee10fb44', 'version 2');
INSERT INTO indexloom.audit_events VALUES (17, '2026-12-29 21:44:52.102101+00', 'key admin', 'pipeline.create', 'embeds', '25e0a79e-8db1-49ee-a2ff-5842fd6a7faa', 'version 1');
INSERT INTO indexloom.audit_events VALUES (18, '2026-12-29 21:44:52.427336+00', 'key editor', 'schedule.create', 'books', '0d81bf10-ac41-45da-a86e-2996e9df24f4', 'verify at 0 3 29 2 * (UTC)');
INSERT INTO indexloom.audit_events VALUES (19, '2026-12-29 21:44:52.491593+00', 'key editor', 'pipeline.create', 'stops at a bad row', 'dedccefe-7f60-4571-b06e-103005050f22', 'version 1');
INSERT INTO indexloom.audit_events VALUES (20, '2026-12-29 21:44:52.515542+00', 'key editor', 'pipeline.create', 'wrong password', '2f7e60f4-8de0-4bb8-8a64-177e332cc9a8', 'version 1');
INSERT INTO indexloom.audit_events VALUES (21, '2026-12-29 21:44:52.542977+00', 'key editor', 'pipeline.create', 'no engine', '708cae3d-1f2a-4e5e-a797-25fd9d44914f', 'version 1');
INSERT INTO indexloom.audit_events VALUES (22, '2026-12-29 21:44:52.575202+00', 'key editor', 'run.start', 'books', '1', 'Full load #1');
INSERT INTO indexloom.audit_events VALUES (23, '2026-12-29 21:44:52.578081+00', 'key editor', 'run.start', 'no engine', '3', 'Full load #3');
INSERT INTO indexloom.audit_events VALUES (24, '2026-12-29 21:44:52.576767+00', 'key editor', 'run.start', 'wrong password', '2', 'Full load #2');
INSERT INTO indexloom.audit_events VALUES (25, '2026-12-29 21:44:52.583219+00', 'key editor', 'run.start', 'stops at a bad row', '4', 'Full load #4');
INSERT INTO indexloom.audit_events VALUES (26, '2026-12-29 21:44:53.352493+00', 'key editor', 'run.start', 'books', '5', 'Verify #5');
INSERT INTO indexloom.audit_events VALUES (27, '2026-12-29 21:44:53.630188+00', 'key editor', 'run.start', 'books', '6', 'Live sync #6');
INSERT INTO indexloom.audit_events VALUES (28, '2026-12-29 21:44:54.212263+00', 'key editor', 'run.pause', 'books', '6', 'Live sync #6');
INSERT INTO indexloom.audit_events VALUES (29, '2026-12-29 21:44:54.471594+00', 'key editor', 'run.start', 'books', '7', 'Verify #7');
INSERT INTO indexloom.comparisons VALUES (7, 'search', 'rowdata-1', NULL, NULL, 'hash', NULL);
INSERT INTO indexloom.connections VALUES ('724995ac-58f8-40d6-a39e-c226611e313b', 'library', '{"type":"postgres","url":"postgres://postgres@127.0.0.1:22056/test_c2f4f72f33"}', '["url"]', 'v1.Q6E2LWUDtqd9Wuts.FEEseKhPzGVb2LX0vZlqiA.gnPTF-YvsLrGdBvMJqz3B10QEaGKiyYQWfJd0SzXUAwvIEvtjmRWDGj9QsRqzCLC8Pc72A66HlyLlRe3tvEstwqOzJF63CgtG_lZVTgjWKUR1pSVnLAHhSKqukOr5ENVio_EePEthlAGeCf66x5XY4H5wfMKhxR7Q6Wu-lY9', '2026-12-29 21:44:51.478916+00', '2026-12-29 21:44:51.478916+00');
INSERT INTO indexloom.connections VALUES ('cdfa62fe-de65-447b-9014-77c4cbb0ee26', 'search', '{"type":"meilisearch","url":"http://127.0.0.1:15130"}', '["apiKey"]', 'v1.xubL0KMJ2QKTgrv9.Jp-imwffUEuu5m4lDQkL4A.rthEWnltvw0OCbOtSBvKTk2gTsyTNSoUW39vaA7JQergZUe6rMcitVgE7vt9W-JUkAS4DhKSuOwTyShGL83wWI0n6OMuR5d00JQsF8A', '2026-12-29 21:44:51.497658+00', '2026-12-29 21:44:51.497658+00');
INSERT INTO indexloom.connections VALUES ('b28ecb70-9ee8-4a81-802c-51857c9a2fbc', 'locked library', '{"type":"postgres","url":"postgres://postgres@127.0.0.1:22056/test_c2f4f72f33"}', '["url"]', 'v1.qOgNItdCS2PxpMy0.5_GuOVsEDLYqb53ZieeEew.Aqo23JvhlfQrP02rBFL7_hrPCz4TqSfOu_NFdyz2i5Z3x11E_Xhv3l3JPRSovpsECgxvourj0uUMapDAPtIpCvlHMMjbXPJuL89HjjJXieWnBg', '2026-12-29 21:44:51.507778+00', '2026-12-29 21:44:51.507778+00');
INSERT INTO indexloom.connections VALUES ('fd70cd30-8a36-4bdb-a3bf-6f0f6991ee6b', 'meilisearch', '{"type":"meilisearch","url":"http://127.0.0.1:15130"}', '["apiKey"]', 'v1.ekrBcRT7BciTxSYD.uUJdk-mMkeTdJlMYakBSww.8x2Fms3QZJuqzvxji8BGnvdwOAi4tM9wDOggbA', '2026-12-29 21:44:51.516761+00', '2026-12-29 21:44:51.516761+00');
INSERT INTO indexloom.connections VALUES ('4eb84649-e865-48ec-8fbc-6ecc738f0623', 'opensearch', '{"type":"opensearch","url":"http://app@127.0.0.1:31023","username":"app"}', '["password","url"]', 'v1.I-Tt5J2WKejlCPED.eWlZQ7QxR7ORRmKqAjpYMw.6H2SQiXYLl9u9HWKvBBUhdKQxWCoGezYWaOg50B5XanFZ5NnV1BUTG4_f_i4C7T3b1FM_Lksvq4oVdkaMifAPKvgbFBedyVPjAT5xPwyJa9_mXBRsXLl', '2026-12-29 21:44:51.532771+00', '2026-12-29 21:44:51.532771+00');
INSERT INTO indexloom.connections VALUES ('990f7f25-ff9b-4820-ad74-d1b30a7add75', 'typesense', '{"type":"typesense","hosts":["127.0.0.1:31023"]}', '["apiKey"]', 'v1.k_qdY7EVLxhbueqm.tiwq_i-lysXL6z5UINOqyg.glpgRG_Ce51YQdDzj8qMpFXv1XfK7mS9-yT2vw', '2026-12-29 21:44:51.543342+00', '2026-12-29 21:44:51.543342+00');
INSERT INTO indexloom.connections VALUES ('a3f3785d-e4b1-452e-8434-8a78ab73c513', 'referenced', '{"type":"meilisearch","url":"http://127.0.0.1:31023","apiKey":{"env":"SEARCH_KEY"}}', '[]', NULL, '2026-12-29 21:44:51.554218+00', '2026-12-29 21:44:51.554218+00');
INSERT INTO indexloom.connections VALUES ('3ff40f28-fd84-49f1-b91f-cc76701e0141', 'out', '{"type":"stdout"}', '[]', NULL, '2026-12-29 21:44:51.56454+00', '2026-12-29 21:44:51.56454+00');
INSERT INTO indexloom.drift VALUES (1, 5, 'search', 'books', 'stale', 'rowdata-1', '["rowdata-1"]', '[{"path":"title","source":"\"rowdata first, revised\"","indexed":"\"rowdata first\""}]');
INSERT INTO indexloom.firing_alerts VALUES ('26fde609-6940-4311-a116-ccf3358b251c', 'dbfa0ae9-45d8-4636-8db9-ff34ee10fb44', 'rejections', '2026-12-29 21:44:53.572856+00');
INSERT INTO indexloom.firing_alerts VALUES ('26fde609-6940-4311-a116-ccf3358b251c', 'dbfa0ae9-45d8-4636-8db9-ff34ee10fb44', 'drift', '2026-12-29 21:44:53.572856+00');
INSERT INTO indexloom.firing_alerts VALUES ('26fde609-6940-4311-a116-ccf3358b251c', '708cae3d-1f2a-4e5e-a797-25fd9d44914f', 'failure', '2026-12-29 21:44:53.572856+00');
INSERT INTO indexloom.firing_alerts VALUES ('26fde609-6940-4311-a116-ccf3358b251c', 'dedccefe-7f60-4571-b06e-103005050f22', 'failure', '2026-12-29 21:44:53.572856+00');
INSERT INTO indexloom.firing_alerts VALUES ('26fde609-6940-4311-a116-ccf3358b251c', 'dedccefe-7f60-4571-b06e-103005050f22', 'rejections', '2026-12-29 21:44:53.572856+00');
INSERT INTO indexloom.firing_alerts VALUES ('26fde609-6940-4311-a116-ccf3358b251c', '2f7e60f4-8de0-4bb8-8a64-177e332cc9a8', 'failure', '2026-12-29 21:44:53.572856+00');
INSERT INTO indexloom.generations VALUES (2, 'dedccefe-7f60-4571-b06e-103005050f22', 4, 1, 'search', 'http://127.0.0.1:15130', 'stops_at_a_bad_row_books', '7f8a02d9', 'stops_at_a_bad_row_books__loom_6aa1a26dc5fb', 'loading', false, '{"name":"stops_at_a_bad_row_books","destination":{"connection":"search","indexPrefix":"stops at a bad row","maxRetries":0},"entries":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}],"key":["code"]}],"mapping":{"primaryKey":"_id","settings":{"searchableAttributes":["title"]}},"encodings":[{"id":{"from":"key","maxBytes":511,"legal":"^[A-Za-z0-9_-]+$","attribute":"_id"},"nulls":"write","timeFormat":"iso","point":"object"}],"notes":["The primary key is \"_id\", generated because the source key can hold characters that an id cannot."],"problems":[]}', NULL, NULL, NULL, '{}', '2026-12-29 21:44:53.001195+00', NULL, NULL, NULL, '{"address":"127.0.0.1:22056/test_c2f4f72f33","database":"7724845233199937163/17017","position":"32399352","horizon":"832","timeline":"00000001"}', '[]', '[{"severity":"warning","code":"type_parsed","message":"\"pages\" reads text as integer: text in any other form rejects its document","path":["fields",2,"type"],"remedy":"Check the rows, or keep it as a keyword."}]');
INSERT INTO indexloom.generations VALUES (3, 'dbfa0ae9-45d8-4636-8db9-ff34ee10fb44', 6, 2, 'search', 'http://127.0.0.1:15130', 'books_books', 'd092d5cd', 'books_books__loom_fecc1ba794f6', 'current', false, '{"name":"books_books","destination":{"connection":"search","indexPrefix":"books","maxRetries":0},"entries":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}],"key":["code"]}],"mapping":{"primaryKey":"_id","settings":{"searchableAttributes":["title"]}},"encodings":[{"id":{"from":"key","maxBytes":511,"legal":"^[A-Za-z0-9_-]+$","attribute":"_id"},"nulls":"write","timeFormat":"iso","point":"object"}],"notes":["The primary key is \"_id\", that of the existing index."],"problems":[]}', NULL, NULL, '[["The publication indexloom_books was dropped or changed.","JZjxxpKsIw/R"],["A row-level security policy changed.","zxy7ZqY4tIYK"],["books was renamed, dropped or replaced, or its partitions changed.","FS/JaSEUGwYB"],["The column books.code was renamed, dropped or given another type.","DEZwLgHblE/e"],["The column books.title was renamed, dropped or given another type.","pK07LQblILrK"],["The column books.pages was renamed, dropped or given another type.","jr9kxFFaTCQK"],["books was truncated or rewritten.","FS/JaSEUGwYB"],["The primary key or the row security of books changed.","kJrLSw3FboVQ"],["The replica identity of books changed.","NRuAKP2XU4xu"],["books was taken out of the publication.","tGfh9AsN5rvC"]]', '{}', '2026-12-29 21:44:53.975263+00', '2026-12-29 21:44:54.135223+00', NULL, NULL, '{"address":"127.0.0.1:22056/test_c2f4f72f33","database":"7724845233199937163/17017","position":"32468960","horizon":"931","timeline":"00000001"}', '[]', '[{"severity":"warning","code":"type_parsed","message":"\"pages\" reads text as integer: text in any other form rejects its document","path":["fields",2,"type"],"remedy":"Check the rows, or keep it as a keyword."}]');
INSERT INTO indexloom.index_owners VALUES ('http://127.0.0.1:15130', 'stops_at_a_bad_row_books', 'dedccefe-7f60-4571-b06e-103005050f22', false, true);
INSERT INTO indexloom.index_owners VALUES ('http://127.0.0.1:15130', 'books_books', 'dbfa0ae9-45d8-4636-8db9-ff34ee10fb44', true, true);
INSERT INTO indexloom.known_columns VALUES ('dbfa0ae9-45d8-4636-8db9-ff34ee10fb44', '[{"schema":"public","table":"books","columns":["code","title","pages"]}]');
INSERT INTO indexloom.leftover_slots VALUES ('29b48cc4-0f20-4f3a-919f-715e7acb0d43', 'books', 'indexloom_in_another_server', 'indexloom_books', '724995ac-58f8-40d6-a39e-c226611e313b', '127.0.0.1:22056/test_c2f4f72f33', '7724845233199937163/17017', 'v1.zzqUuffi4LiNekwv.0wiE7nGaObbW3IUYam-bzw.voc3qgiaKtaCuIJwsHrR-kg84_-5d_XeQjn2mifVnah57jk_3cmg46nn5QF4-Ga3jnRt58JTX5D-p58-mnCib23Qk5PpaJZF7HBmV2p_Ot-nadb_OnA1uDp97eyPr4WfFaDCBNqBhGuZY9xZt5vGtW0nBrO_cUlXx4iBM7LIFD3YEPvYIoMWxnSKdmdeRC9213uLtm2e6O7xoZXa', NULL, NULL, NULL, '2026-12-29 21:44:54.466791+00', false, 'Postgres did not answer.', '2026-12-29 21:44:54.466791+00');
INSERT INTO indexloom.links VALUES ('821f1d16-2d25-458b-9ad0-320821cf731f', 'invitation', '79bc657ee567d6fdaf33e605e3655caefeb5b5c47bcd044cdb0834c44abbc050', 'viewer@example.com', 'viewer', 'key admin', '2026-12-29 21:44:51.267028+00', '2027-01-05 21:44:51.271+00');
INSERT INTO indexloom.migrations VALUES (1, 'cddfaec1ae728e9b5dd3a0e4d7c8819a0d55f25ebfc152b22e365ec2863c87e0', 1798236952680);
INSERT INTO indexloom.migrations VALUES (2, '36e1e78da06d3ece49f065f584ab8d9ebdabda12df11af617d913bf92b95d6b0', 1798568144746);
INSERT INTO indexloom.migrations VALUES (3, 'bc0447ba46b816011e0c91fc87be1ecfd95e428c2a5a7256fe06d41b7aabadc0', 1798580658187);
INSERT INTO indexloom.option_secrets VALUES ('74e93ab6-c245-4295-87cd-d8dc1e575229', 'v1._KfsEKlgRbxesjhN.6r7Uq69GKuD_wEJzvpkpCw.V7RXlGSI0j2PpHhlEzmg', '2026-12-29 21:44:52.102101+00');
INSERT INTO indexloom.pending_keys VALUES (1, 1, 3, 'books', '["rowdata-2"]', '5inMvJN5p5KFYZQ1J9MPjzgm5SaRIgWQOnXn0XEBCqA=', NULL, '2026-12-29 21:44:54.372+00');
INSERT INTO indexloom.pending_keys VALUES (2, 2, 3, 'books', '["rowdata-1"]', 'aS8ZFKlvReLu9TIRUi+LNR/zHsVtBWEShQPzZNy/hVg=', NULL, '2026-12-29 21:44:54.372+00');
INSERT INTO indexloom.pipeline_versions VALUES ('dbfa0ae9-45d8-4636-8db9-ff34ee10fb44', 1, '{"name":"books","source":"library","destinations":[{"connection":"search","indexPrefix":"books","maxRetries":0}],"indexes":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}]}]}', '{"library":"724995ac-58f8-40d6-a39e-c226611e313b","search":"cdfa62fe-de65-447b-9014-77c4cbb0ee26"}', 'key editor', NULL, '2026-12-29 21:44:51.780011+00', '[]');
INSERT INTO indexloom.pipeline_versions VALUES ('dbfa0ae9-45d8-4636-8db9-ff34ee10fb44', 2, '{"name":"books","source":"library","onError":"skip","destinations":[{"connection":"search","indexPrefix":"books","maxRetries":0}],"indexes":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}]}]}', '{"library":"724995ac-58f8-40d6-a39e-c226611e313b","search":"cdfa62fe-de65-447b-9014-77c4cbb0ee26"}', 'key editor', NULL, '2026-12-29 21:44:52.086073+00', '[]');
INSERT INTO indexloom.pipeline_versions VALUES ('25e0a79e-8db1-49ee-a2ff-5842fd6a7faa', 1, '{"name":"embeds","source":"library","destinations":[],"indexes":[{"name":"books","table":"books","options":{"meilisearch":{"settings":{"embedders":{"default":{"source":"openAi","apiKey":{"sealed":"74e93ab6-c245-4295-87cd-d8dc1e575229"}}}}}},"fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}]}]}', '{"library":"724995ac-58f8-40d6-a39e-c226611e313b"}', 'key admin', NULL, '2026-12-29 21:44:52.102101+00', '[]');
INSERT INTO indexloom.pipeline_versions VALUES ('dedccefe-7f60-4571-b06e-103005050f22', 1, '{"name":"stops at a bad row","source":"library","destinations":[{"connection":"search","indexPrefix":"stops at a bad row","maxRetries":0}],"indexes":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}]}]}', '{"library":"724995ac-58f8-40d6-a39e-c226611e313b","search":"cdfa62fe-de65-447b-9014-77c4cbb0ee26"}', 'key editor', NULL, '2026-12-29 21:44:52.491593+00', '[]');
INSERT INTO indexloom.pipeline_versions VALUES ('2f7e60f4-8de0-4bb8-8a64-177e332cc9a8', 1, '{"name":"wrong password","source":"locked library","destinations":[{"connection":"out","indexPrefix":"wrong password","maxRetries":0}],"indexes":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}]}]}', '{"locked library":"b28ecb70-9ee8-4a81-802c-51857c9a2fbc","out":"3ff40f28-fd84-49f1-b91f-cc76701e0141"}', 'key editor', NULL, '2026-12-29 21:44:52.515542+00', '[]');
INSERT INTO indexloom.pipeline_versions VALUES ('708cae3d-1f2a-4e5e-a797-25fd9d44914f', 1, '{"name":"no engine","source":"library","destinations":[{"connection":"meilisearch","indexPrefix":"no engine","maxRetries":0},{"connection":"opensearch","indexPrefix":"no engine","maxRetries":0},{"connection":"typesense","indexPrefix":"no engine","maxRetries":0}],"indexes":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}]}]}', '{"library":"724995ac-58f8-40d6-a39e-c226611e313b","meilisearch":"fd70cd30-8a36-4bdb-a3bf-6f0f6991ee6b","opensearch":"4eb84649-e865-48ec-8fbc-6ecc738f0623","typesense":"990f7f25-ff9b-4820-ad74-d1b30a7add75"}', 'key editor', NULL, '2026-12-29 21:44:52.542977+00', '[]');
INSERT INTO indexloom.pipelines VALUES ('dbfa0ae9-45d8-4636-8db9-ff34ee10fb44', 'books', 2, '2026-12-29 21:44:51.780011+00', '2026-12-29 21:44:52.086073+00');
INSERT INTO indexloom.pipelines VALUES ('25e0a79e-8db1-49ee-a2ff-5842fd6a7faa', 'embeds', 1, '2026-12-29 21:44:52.102101+00', '2026-12-29 21:44:52.102101+00');
INSERT INTO indexloom.pipelines VALUES ('dedccefe-7f60-4571-b06e-103005050f22', 'stops at a bad row', 1, '2026-12-29 21:44:52.491593+00', '2026-12-29 21:44:52.491593+00');
INSERT INTO indexloom.pipelines VALUES ('2f7e60f4-8de0-4bb8-8a64-177e332cc9a8', 'wrong password', 1, '2026-12-29 21:44:52.515542+00', '2026-12-29 21:44:52.515542+00');
INSERT INTO indexloom.pipelines VALUES ('708cae3d-1f2a-4e5e-a797-25fd9d44914f', 'no engine', 1, '2026-12-29 21:44:52.542977+00', '2026-12-29 21:44:52.542977+00');
INSERT INTO indexloom.ranges VALUES (2, 4, 2, 'books', NULL, NULL, true, '87b470f7-2268-4ceb-a324-c1fb513fb321', NULL, 1, false, 1, 1);
INSERT INTO indexloom.ranges VALUES (3, 6, 3, 'books', NULL, NULL, true, '87b470f7-2268-4ceb-a324-c1fb513fb321', '2026-12-29 21:45:09.037906+00', 1, true, 1, 1);
INSERT INTO indexloom.rejections VALUES (2, 'dedccefe-7f60-4571-b06e-103005050f22', 4, 2, 'search', 'books', '["rowdata-2"]', '5inMvJN5p5KFYZQ1J9MPjzgm5SaRIgWQOnXn0XEBCqA=', 'rowdata-2', 'cast_failed', '"pages" holds "rowdata many", which is not an integer.', 'pages', '{"_id":"rowdata-2","code":"rowdata-2","title":"rowdata second","pages":"rowdata many"}', false, '2026-12-29 21:44:53.217505+00');
INSERT INTO indexloom.rejections VALUES (1, 'dbfa0ae9-45d8-4636-8db9-ff34ee10fb44', 6, 3, 'search', 'books', '["rowdata-2"]', '5inMvJN5p5KFYZQ1J9MPjzgm5SaRIgWQOnXn0XEBCqA=', 'rowdata-2', 'cast_failed', '"pages" holds "rowdata many", which is not an integer.', 'pages', '{"_id":"rowdata-2","code":"rowdata-2","title":"rowdata second, revised","pages":"rowdata many"}', false, '2026-12-29 21:44:54.072987+00');
INSERT INTO indexloom.run_events VALUES (1, 1, '2026-12-29 21:44:52.575202+00', 'info', 'Queued.', 'queued', NULL);
INSERT INTO indexloom.run_events VALUES (2, 2, '2026-12-29 21:44:52.576767+00', 'info', 'Queued.', 'queued', NULL);
INSERT INTO indexloom.run_events VALUES (3, 3, '2026-12-29 21:44:52.578081+00', 'info', 'Queued.', 'queued', NULL);
INSERT INTO indexloom.run_events VALUES (4, 4, '2026-12-29 21:44:52.583219+00', 'info', 'Queued.', 'queued', NULL);
INSERT INTO indexloom.run_events VALUES (5, 3, '2026-12-29 21:44:52.739988+00', 'error', '"opensearch" and "typesense" would both write no_engine_books on the same server.', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (6, 1, '2026-12-29 21:44:52.768439+00', 'info', 'Preparing.', 'preparing', NULL);
INSERT INTO indexloom.run_events VALUES (7, 2, '2026-12-29 21:44:52.828379+00', 'info', 'Preparing.', 'preparing', NULL);
INSERT INTO indexloom.run_events VALUES (8, 4, '2026-12-29 21:44:52.838883+00', 'info', 'Preparing.', 'preparing', NULL);
INSERT INTO indexloom.run_events VALUES (9, 2, '2026-12-29 21:44:52.883483+00', 'error', 'wrong_password_books in out: Postgres refused the user name or password: password authentication failed for user "postgres"', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (10, 1, '2026-12-29 21:44:52.925077+00', 'warning', '"pages" reads text as integer: text in any other form rejects its document', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (11, 4, '2026-12-29 21:44:52.965573+00', 'warning', '"pages" reads text as integer: text in any other form rejects its document', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (12, 1, '2026-12-29 21:44:53.077763+00', 'info', 'books_books in search: The primary key is "_id", generated because the source key can hold characters that an id cannot.', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (13, 1, '2026-12-29 21:44:53.08341+00', 'info', 'Loading.', 'loading', NULL);
INSERT INTO indexloom.run_events VALUES (14, 4, '2026-12-29 21:44:53.089459+00', 'info', 'stops_at_a_bad_row_books in search: The primary key is "_id", generated because the source key can hold characters that an id cannot.', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (15, 4, '2026-12-29 21:44:53.092092+00', 'info', 'Loading.', 'loading', NULL);
INSERT INTO indexloom.run_events VALUES (16, 1, '2026-12-29 21:44:53.218229+00', 'info', 'Waiting for the engine.', 'waiting', NULL);
INSERT INTO indexloom.run_events VALUES (17, 4, '2026-12-29 21:44:53.237051+00', 'error', 'stops_at_a_bad_row_books in search: A document was rejected, and the pipeline is set to stop at the first one.', NULL, 'stops_at_a_bad_row_books in search: The document with the key rowdata-2 of books was rejected: "pages" holds "rowdata many", which is not an integer.');
INSERT INTO indexloom.run_events VALUES (18, 1, '2026-12-29 21:44:53.237612+00', 'info', 'Swapping.', 'swapping', NULL);
INSERT INTO indexloom.run_events VALUES (19, 1, '2026-12-29 21:44:53.31674+00', 'info', 'books_books in search now serves version 2.', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (20, 5, '2026-12-29 21:44:53.352493+00', 'info', 'Queued.', 'queued', NULL);
INSERT INTO indexloom.run_events VALUES (21, 5, '2026-12-29 21:44:53.400338+00', 'info', 'Comparing the index with the source.', 'comparing', NULL);
INSERT INTO indexloom.run_events VALUES (22, 5, '2026-12-29 21:44:53.443987+00', 'warning', '"pages" reads text as integer: text in any other form rejects its document', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (23, 6, '2026-12-29 21:44:53.630188+00', 'info', 'Queued.', 'queued', NULL);
INSERT INTO indexloom.run_events VALUES (24, 6, '2026-12-29 21:44:53.732048+00', 'warning', 'max_slot_wal_keep_size is unset, so while no Indexloom process runs to apply maxRetainedWalMb, the slot holds WAL without limit.', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (25, 6, '2026-12-29 21:44:53.875257+00', 'info', 'Preparing.', 'preparing', NULL);
INSERT INTO indexloom.run_events VALUES (26, 6, '2026-12-29 21:44:53.96172+00', 'warning', '"pages" reads text as integer: text in any other form rejects its document', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (27, 6, '2026-12-29 21:44:54.018041+00', 'info', 'books_books in search: The primary key is "_id", that of the existing index.', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (28, 6, '2026-12-29 21:44:54.026795+00', 'info', 'Loading.', 'loading', NULL);
INSERT INTO indexloom.run_events VALUES (29, 6, '2026-12-29 21:44:54.083382+00', 'info', 'Waiting for the engine.', 'waiting', NULL);
INSERT INTO indexloom.run_events VALUES (30, 6, '2026-12-29 21:44:54.097953+00', 'info', 'Swapping.', 'swapping', NULL);
INSERT INTO indexloom.run_events VALUES (31, 6, '2026-12-29 21:44:54.140357+00', 'info', 'books_books in search now serves version 2.', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (32, 6, '2026-12-29 21:44:54.154395+00', 'info', 'Following changes.', 'following', NULL);
INSERT INTO indexloom.run_events VALUES (33, 6, '2026-12-29 21:44:54.212263+00', 'info', 'Paused by key editor.', NULL, NULL);
INSERT INTO indexloom.run_events VALUES (34, 7, '2026-12-29 21:44:54.471594+00', 'info', 'Queued.', 'queued', NULL);
INSERT INTO indexloom.run_targets VALUES (2, 2, 'out', 'books', 'wrong_password_books', 'failed', 'preparing', '{"code":"source_authentication","message":"Postgres refused the user name or password: password authentication failed for user \"postgres\"","remedy":"Correct the connection''s user and password."}', true, NULL, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO indexloom.run_targets VALUES (3, 4, 'search', 'books', 'stops_at_a_bad_row_books', 'failed', 'loading', '{"code":"document_rejected","message":"The document with the key rowdata-2 of books was rejected: \"pages\" holds \"rowdata many\", which is not an integer.","remedy":"Correct the row or the mapping, or set onError to skip, which lists such documents and carries on."}', true, 2, 2, 1, 1, 0, 160, 9, 81, 0, 0, 0);
INSERT INTO indexloom.run_targets VALUES (1, 1, 'search', 'books', 'books_books', 'succeeded', 'swapping', NULL, true, 2, 2, 1, 1, 0, 160, 20, 64, 0, 0, 0);
INSERT INTO indexloom.run_targets VALUES (4, 5, 'search', 'books', 'books_books', 'succeeded', 'comparing', NULL, true, 2, 2, 0, 1, 0, 0, 3, 0, 0, 1, 0);
INSERT INTO indexloom.run_targets VALUES (5, 6, 'search', 'books', 'books_books', 'running', 'following', NULL, true, 2, 2, 1, 1, 0, 178, 6, 26, 0, 0, 0);
INSERT INTO indexloom.runs VALUES (3, '708cae3d-1f2a-4e5e-a797-25fd9d44914f', 1, 'full', '{}', 'failed', 'queued', NULL, false, '87b470f7-2268-4ceb-a324-c1fb513fb321', 1, 'manual', 'key editor', '{"code":"invalid_pipeline","message":"\"opensearch\" and \"typesense\" would both write no_engine_books on the same server.","remedy":"Remove one, or give it another indexPrefix."}', '2026-12-29 21:44:52.578081+00', '2026-12-29 21:44:52.645492+00', '2026-12-29 21:44:52.743052+00', 0);
INSERT INTO indexloom.runs VALUES (2, '2f7e60f4-8de0-4bb8-8a64-177e332cc9a8', 1, 'full', '{}', 'failed', 'preparing', NULL, false, '87b470f7-2268-4ceb-a324-c1fb513fb321', 1, 'manual', 'key editor', '{"code":"source_authentication","message":"Postgres refused the user name or password: password authentication failed for user \"postgres\"","remedy":"Correct the connection''s user and password."}', '2026-12-29 21:44:52.576767+00', '2026-12-29 21:44:52.660334+00', '2026-12-29 21:44:52.892519+00', 0);
INSERT INTO indexloom.runs VALUES (4, 'dedccefe-7f60-4571-b06e-103005050f22', 1, 'full', '{}', 'failed', 'loading', NULL, false, '87b470f7-2268-4ceb-a324-c1fb513fb321', 1, 'manual', 'key editor', '{"code":"document_rejected","message":"The document with the key rowdata-2 of books was rejected: \"pages\" holds \"rowdata many\", which is not an integer.","remedy":"Correct the row or the mapping, or set onError to skip, which lists such documents and carries on."}', '2026-12-29 21:44:52.583219+00', '2026-12-29 21:44:52.687293+00', '2026-12-29 21:44:53.243565+00', 0);
INSERT INTO indexloom.runs VALUES (1, 'dbfa0ae9-45d8-4636-8db9-ff34ee10fb44', 2, 'full', '{}', 'rejections', 'swapping', NULL, false, '87b470f7-2268-4ceb-a324-c1fb513fb321', 1, 'manual', 'key editor', NULL, '2026-12-29 21:44:52.575202+00', '2026-12-29 21:44:52.638093+00', '2026-12-29 21:44:53.321027+00', 0);
INSERT INTO indexloom.runs VALUES (5, 'dbfa0ae9-45d8-4636-8db9-ff34ee10fb44', 2, 'verify', '{}', 'drift', 'comparing', NULL, false, '87b470f7-2268-4ceb-a324-c1fb513fb321', 1, 'manual', 'key editor', NULL, '2026-12-29 21:44:53.352493+00', '2026-12-29 21:44:53.375793+00', '2026-12-29 21:44:53.537338+00', 0);
INSERT INTO indexloom.runs VALUES (6, 'dbfa0ae9-45d8-4636-8db9-ff34ee10fb44', 2, 'live', '{}', 'paused', 'following', 'pause', false, '87b470f7-2268-4ceb-a324-c1fb513fb321', 1, 'manual', 'key editor', NULL, '2026-12-29 21:44:53.630188+00', '2026-12-29 21:44:53.649354+00', NULL, 0);
INSERT INTO indexloom.runs VALUES (7, 'dbfa0ae9-45d8-4636-8db9-ff34ee10fb44', 2, 'verify', '{}', 'queued', 'queued', NULL, false, NULL, 0, 'manual', 'key editor', NULL, '2026-12-29 21:44:54.471594+00', NULL, NULL, 0);
INSERT INTO indexloom.samples VALUES (1, 1, 'dbfa0ae9-45d8-4636-8db9-ff34ee10fb44', '2026-12-29 21:44:52.771645+00', 0, NULL, NULL, NULL);
INSERT INTO indexloom.samples VALUES (2, 2, '2f7e60f4-8de0-4bb8-8a64-177e332cc9a8', '2026-12-29 21:44:52.831196+00', 0, NULL, NULL, NULL);
INSERT INTO indexloom.samples VALUES (3, 4, 'dedccefe-7f60-4571-b06e-103005050f22', '2026-12-29 21:44:52.841096+00', 0, NULL, NULL, NULL);
INSERT INTO indexloom.samples VALUES (4, 2, '2f7e60f4-8de0-4bb8-8a64-177e332cc9a8', '2026-12-29 21:44:52.884541+00', 0, NULL, NULL, NULL);
INSERT INTO indexloom.samples VALUES (5, 4, 'dedccefe-7f60-4571-b06e-103005050f22', '2026-12-29 21:44:53.239045+00', 1, NULL, NULL, NULL);
INSERT INTO indexloom.samples VALUES (6, 1, 'dbfa0ae9-45d8-4636-8db9-ff34ee10fb44', '2026-12-29 21:44:53.318716+00', 1, NULL, NULL, NULL);
INSERT INTO indexloom.samples VALUES (7, 5, 'dbfa0ae9-45d8-4636-8db9-ff34ee10fb44', '2026-12-29 21:44:53.401088+00', 0, NULL, NULL, NULL);
INSERT INTO indexloom.samples VALUES (8, 5, 'dbfa0ae9-45d8-4636-8db9-ff34ee10fb44', '2026-12-29 21:44:53.532729+00', 0, NULL, NULL, NULL);
INSERT INTO indexloom.samples VALUES (9, 6, 'dbfa0ae9-45d8-4636-8db9-ff34ee10fb44', '2026-12-29 21:44:53.779773+00', 0, 0, 0, NULL);
INSERT INTO indexloom.samples VALUES (10, 6, 'dbfa0ae9-45d8-4636-8db9-ff34ee10fb44', '2026-12-29 21:44:54.346283+00', 1, 566, 0, 28080);
INSERT INTO indexloom.schedules VALUES ('0d81bf10-ac41-45da-a86e-2996e9df24f4', 'dbfa0ae9-45d8-4636-8db9-ff34ee10fb44', 'verify', '0 3 29 2 *', 'UTC', true, '2028-02-29 03:00:00+00', NULL, NULL, '2026-12-29 21:44:52.427336+00');
INSERT INTO indexloom.sessions VALUES ('768e1757-ecd4-439a-8199-bef4e3b9ebdd', '24eb3269-9416-4f05-8633-62c4cee51c27', 'P8yRr2VkIZDe62Rn5mx0kJbly6IKMvyr', '', '', '2027-01-12 21:44:51.215+00', '2026-12-29 21:44:51.216+00', '2026-12-29 21:44:51.216+00');
INSERT INTO indexloom.sign_in_attempts VALUES ('overall', 1, '2026-12-29 21:45:51.288876+00');
INSERT INTO indexloom.sign_in_attempts VALUES ('ba278321d08c10713ee4f0826eb57f4d1610b325a6c3c32a118296871cd4e79d', 1, '2026-12-29 21:59:51.290525+00');
INSERT INTO indexloom.streams VALUES ('dbfa0ae9-45d8-4636-8db9-ff34ee10fb44', '724995ac-58f8-40d6-a39e-c226611e313b', 'indexloom_dbfa0ae945d846368db9ff34ee10fb44', 'indexloom_books', '127.0.0.1:22056/test_c2f4f72f33', '7724845233199937163/17017', 'v1.zzqUuffi4LiNekwv.0wiE7nGaObbW3IUYam-bzw.voc3qgiaKtaCuIJwsHrR-kg84_-5d_XeQjn2mifVnah57jk_3cmg46nn5QF4-Ga3jnRt58JTX5D-p58-mnCib23Qk5PpaJZF7HBmV2p_Ot-nadb_OnA1uDp97eyPr4WfFaDCBNqBhGuZY9xZt5vGtW0nBrO_cUlXx4iBM7LIFD3YEPvYIoMWxnSKdmdeRC9213uLtm2e6O7xoZXa', NULL, NULL, NULL, '2026-12-29 21:44:53.737336+00', '{"database":"7724845233199937163/16384","startedAt":"1798580688.498547","listensAt":"127.0.0.1:22056"}', 32490112, 32465760, NULL);
INSERT INTO indexloom.users VALUES ('24eb3269-9416-4f05-8633-62c4cee51c27', 'admin@example.com', 'admin@example.com', false, NULL, 'admin', '2026-12-29 21:44:51.027506+00', '2026-12-29 21:44:51.027506+00');
INSERT INTO indexloom.webhooks VALUES ('26fde609-6940-4311-a116-ccf3358b251c', 'on call', '127.0.0.1:46005', 'v1.xCSf4dpr8Hl0mTtX.iZ-OX0mjzjYj4nR4Bb1LCw.3gLSPxQ2kjNnI27hxOu6p4L0VmG7zpgS0YfTMHb0XXFhoAIZJNKwGa-80Q', 'v1.VMLuwffLEScwFStW.imFlFvoUXekj3Pl12DYC9Q.vMCe6wF9ecrI59N_Ua-OrZDvTWAGDLCHkl4D15Jg3d5JUn375-vt2G1Ynk45xMjIyNI', '["failure","rejections","drift","lag","wal"]', 60, 1024, true, '2026-12-29 21:44:51.586813+00');
INSERT INTO indexloom.workers VALUES ('87b470f7-2268-4ceb-a324-c1fb513fb321', 'worker.example.com', 22180, false, 'pool-ab8d610a05032a48ee', 109006848, '2026-12-29 21:44:50.647662+00', '2026-12-29 21:44:53.149478+00');
INSERT INTO indexloom_queue._private_jobs OVERRIDING SYSTEM VALUE VALUES (11, NULL, 2, '{"runId" : 6}', 0, '2026-12-29 21:44:54.027636+00', 0, 1, NULL, '2026-12-29 21:44:54.027636+00', '2026-12-29 21:44:54.027636+00', 'ranges:6', NULL, NULL, 0, '{"batch": true, "run:6": true}', DEFAULT);
INSERT INTO indexloom_queue._private_jobs OVERRIDING SYSTEM VALUE VALUES (12, NULL, 1, '{"runId" : 7}', 0, '2026-12-29 21:44:54.471594+00', 0, 1, NULL, '2026-12-29 21:44:54.471594+00', '2026-12-29 21:44:54.471594+00', 'run:7', NULL, NULL, 0, '{"batch": true}', DEFAULT);
INSERT INTO indexloom_queue._private_tasks OVERRIDING SYSTEM VALUE VALUES (1, 'run');
INSERT INTO indexloom_queue._private_tasks OVERRIDING SYSTEM VALUE VALUES (2, 'ranges');
INSERT INTO indexloom_queue.migrations VALUES (1, '2026-12-29 21:44:48.879545+00', true);
INSERT INTO indexloom_queue.migrations VALUES (2, '2026-12-29 21:44:48.888765+00', false);
INSERT INTO indexloom_queue.migrations VALUES (3, '2026-12-29 21:44:48.89282+00', true);
INSERT INTO indexloom_queue.migrations VALUES (4, '2026-12-29 21:44:48.89586+00', false);
INSERT INTO indexloom_queue.migrations VALUES (5, '2026-12-29 21:44:48.898063+00', false);
INSERT INTO indexloom_queue.migrations VALUES (6, '2026-12-29 21:44:48.900266+00', false);
INSERT INTO indexloom_queue.migrations VALUES (7, '2026-12-29 21:44:48.902851+00', false);
INSERT INTO indexloom_queue.migrations VALUES (8, '2026-12-29 21:44:48.905021+00', false);
INSERT INTO indexloom_queue.migrations VALUES (9, '2026-12-29 21:44:48.907341+00', false);
INSERT INTO indexloom_queue.migrations VALUES (10, '2026-12-29 21:44:48.908686+00', false);
INSERT INTO indexloom_queue.migrations VALUES (11, '2026-12-29 21:44:48.909563+00', true);
INSERT INTO indexloom_queue.migrations VALUES (12, '2026-12-29 21:44:48.931138+00', false);
INSERT INTO indexloom_queue.migrations VALUES (13, '2026-12-29 21:44:48.933245+00', true);
INSERT INTO indexloom_queue.migrations VALUES (14, '2026-12-29 21:44:48.93562+00', true);
INSERT INTO indexloom_queue.migrations VALUES (15, '2026-12-29 21:44:48.937207+00', false);
INSERT INTO indexloom_queue.migrations VALUES (16, '2026-12-29 21:44:48.938678+00', true);
INSERT INTO indexloom_queue.migrations VALUES (17, '2026-12-29 21:44:48.942268+00', false);
INSERT INTO indexloom_queue.migrations VALUES (18, '2026-12-29 21:44:48.944796+00', false);
INSERT INTO indexloom_queue.migrations VALUES (19, '2026-12-29 21:44:48.947097+00', true);
SELECT pg_catalog.setval('indexloom.alert_deliveries_id_seq', 6, true);
SELECT pg_catalog.setval('indexloom.audit_events_id_seq', 29, true);
SELECT pg_catalog.setval('indexloom.drift_id_seq', 1, true);
SELECT pg_catalog.setval('indexloom.generations_id_seq', 3, true);
SELECT pg_catalog.setval('indexloom.migrations_id_seq', 3, true);
SELECT pg_catalog.setval('indexloom.pending_keys_position_seq', 2, true);
SELECT pg_catalog.setval('indexloom.pending_keys_revision_seq', 2, true);
SELECT pg_catalog.setval('indexloom.ranges_id_seq', 3, true);
SELECT pg_catalog.setval('indexloom.rejections_id_seq', 3, true);
SELECT pg_catalog.setval('indexloom.run_events_id_seq', 34, true);
SELECT pg_catalog.setval('indexloom.run_targets_id_seq', 6, true);
SELECT pg_catalog.setval('indexloom.runs_id_seq', 7, true);
SELECT pg_catalog.setval('indexloom.samples_id_seq', 10, true);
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
