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
    created_at timestamp with time zone DEFAULT now() NOT NULL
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
    signature text NOT NULL,
    unsure_until timestamp with time zone,
    rebuild_reason text,
    fingerprint text,
    cursors json,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    current_at timestamp with time zone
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
    created_at timestamp with time zone DEFAULT now() NOT NULL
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
    phase text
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
    finished_at timestamp with time zone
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
    publication text NOT NULL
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
INSERT INTO indexloom.accounts VALUES ('31b30ed2-481f-4ee2-bdab-7dd492dfe2db', 'f1279c7d-d752-4d18-a244-ba857c729863', 'f1279c7d-d752-4d18-a244-ba857c729863', 'credential', 'e295b004c2308e1c3ffae805270e013d:0e3fc8ff93e6e94a701ca9153e47b332c35630f93fa9753b59f476414807713d4fa2c93831c86c2f5009c96181920e98afc0db6ac12bb7afc827fb0b19de2ae4', NULL, NULL, NULL, NULL, NULL, NULL, '2026-12-25 22:15:56.859602+00', '2026-12-25 22:15:56.859602+00');
INSERT INTO indexloom.alert_deliveries VALUES (1, '69f20d48-78f9-45ff-9d86-a14f33bc5bc5', '08a83790-bcbb-41b3-9875-add94bdad7ee rejections', 'books: 1 document was rejected, so search lacks or misstates it.', '{"text":"🔴 books: 1 document was rejected, so search lacks or misstates it.","event":"firing","kind":"rejections","pipeline":{"id":"08a83790-bcbb-41b3-9875-add94bdad7ee","name":"books"},"message":"1 document was rejected, so search lacks or misstates it.","at":"2026-12-25T22:15:59.336Z"}', 'pending', 1, '127.0.0.1:36939 answered with status 500.', '2026-12-25 22:15:59.336769+00');
INSERT INTO indexloom.alert_deliveries VALUES (3, '69f20d48-78f9-45ff-9d86-a14f33bc5bc5', 'c90f3528-c9ac-4469-bea2-3c7a1c869f05 failure', 'no engine: Full load #4 failed. "opensearch" and "typesense" would both write no_engine_books on the same server.', '{"text":"🔴 no engine: Full load #4 failed. \"opensearch\" and \"typesense\" would both write no_engine_books on the same server.","event":"firing","kind":"failure","pipeline":{"id":"c90f3528-c9ac-4469-bea2-3c7a1c869f05","name":"no engine"},"message":"Full load #4 failed. \"opensearch\" and \"typesense\" would both write no_engine_books on the same server.","at":"2026-12-25T22:15:59.336Z"}', 'pending', 1, '127.0.0.1:36939 answered with status 500.', '2026-12-25 22:15:59.336769+00');
INSERT INTO indexloom.alert_deliveries VALUES (2, '69f20d48-78f9-45ff-9d86-a14f33bc5bc5', '08a83790-bcbb-41b3-9875-add94bdad7ee drift', 'books: Verify #5 found 1 document that differs from the source.', '{"text":"🔴 books: Verify #5 found 1 document that differs from the source.","event":"firing","kind":"drift","pipeline":{"id":"08a83790-bcbb-41b3-9875-add94bdad7ee","name":"books"},"message":"Verify #5 found 1 document that differs from the source.","at":"2026-12-25T22:15:59.336Z"}', 'pending', 1, '127.0.0.1:36939 answered with status 500.', '2026-12-25 22:15:59.336769+00');
INSERT INTO indexloom.alert_deliveries VALUES (5, '69f20d48-78f9-45ff-9d86-a14f33bc5bc5', '05559071-9ac3-4cc4-8d92-fd8ac83e6656 rejections', 'stops at a bad row: 1 document was rejected, so search lacks or misstates it.', '{"text":"🔴 stops at a bad row: 1 document was rejected, so search lacks or misstates it.","event":"firing","kind":"rejections","pipeline":{"id":"05559071-9ac3-4cc4-8d92-fd8ac83e6656","name":"stops at a bad row"},"message":"1 document was rejected, so search lacks or misstates it.","at":"2026-12-25T22:15:59.336Z"}', 'pending', 1, '127.0.0.1:36939 answered with status 500.', '2026-12-25 22:15:59.336769+00');
INSERT INTO indexloom.alert_deliveries VALUES (6, '69f20d48-78f9-45ff-9d86-a14f33bc5bc5', '7b0f48c9-ab2b-481d-ba34-09ac1deef614 failure', 'wrong password: Full load #3 failed. Postgres refused the user name or password: password authentication failed for user "postgres"', '{"text":"🔴 wrong password: Full load #3 failed. Postgres refused the user name or password: password authentication failed for user \"postgres\"","event":"firing","kind":"failure","pipeline":{"id":"7b0f48c9-ab2b-481d-ba34-09ac1deef614","name":"wrong password"},"message":"Full load #3 failed. Postgres refused the user name or password: password authentication failed for user \"postgres\"","at":"2026-12-25T22:15:59.336Z"}', 'pending', 1, '127.0.0.1:36939 answered with status 500.', '2026-12-25 22:15:59.336769+00');
INSERT INTO indexloom.alert_deliveries VALUES (4, '69f20d48-78f9-45ff-9d86-a14f33bc5bc5', '05559071-9ac3-4cc4-8d92-fd8ac83e6656 failure', 'stops at a bad row: Full load #2 failed. A document was rejected, and the pipeline is set to stop at the first one.', '{"text":"🔴 stops at a bad row: Full load #2 failed. A document was rejected, and the pipeline is set to stop at the first one.","event":"firing","kind":"failure","pipeline":{"id":"05559071-9ac3-4cc4-8d92-fd8ac83e6656","name":"stops at a bad row"},"message":"Full load #2 failed. A document was rejected, and the pipeline is set to stop at the first one.","at":"2026-12-25T22:15:59.336Z"}', 'pending', 1, '127.0.0.1:36939 answered with status 500.', '2026-12-25 22:15:59.336769+00');
INSERT INTO indexloom.api_keys VALUES ('1d1f3e48-12e0-4a24-9843-830daf93270e', 'viewer', 'viewer', 'ilk_hCi-1w', '612febdd520fd77889a8efa10ad92f8e241af70319bd3b2a804eb5fd80397467', 'command line', '2026-12-25 22:15:55.56164+00', NULL, NULL);
INSERT INTO indexloom.api_keys VALUES ('1b076f63-0fdb-4298-9fd6-c0b9238d26bb', 'admin', 'admin', 'ilk_OqZ8M8', 'df99a997028036e0cbbdabe376efac7307570f84408a54a8a7c0057ab57e7c4d', 'command line', '2026-12-25 22:15:55.568781+00', '2026-12-25 22:15:57.166+00', NULL);
INSERT INTO indexloom.api_keys VALUES ('4a9d3735-7367-45cb-832a-209e0596de04', 'editor', 'editor', 'ilk_KUxleR', 'b707cc16ecbfef579b8022ea04d67a81399a5a6c4fd95780a9d29ecaf6b2fe0d', 'command line', '2026-12-25 22:15:55.56664+00', '2026-12-25 22:15:57.669+00', NULL);
INSERT INTO indexloom.audit_events VALUES (1, '2026-12-25 22:15:55.56164+00', 'command line', 'key.create', 'viewer', '1d1f3e48-12e0-4a24-9843-830daf93270e', 'as viewer');
INSERT INTO indexloom.audit_events VALUES (2, '2026-12-25 22:15:55.56664+00', 'command line', 'key.create', 'editor', '4a9d3735-7367-45cb-832a-209e0596de04', 'as editor');
INSERT INTO indexloom.audit_events VALUES (3, '2026-12-25 22:15:55.568781+00', 'command line', 'key.create', 'admin', '1b076f63-0fdb-4298-9fd6-c0b9238d26bb', 'as admin');
INSERT INTO indexloom.audit_events VALUES (4, '2026-12-25 22:15:56.859602+00', 'admin@example.com', 'user.set_up', 'admin@example.com', 'f1279c7d-d752-4d18-a244-ba857c729863', 'as admin, by a link from command line');
INSERT INTO indexloom.audit_events VALUES (5, '2026-12-25 22:15:57.170988+00', 'key admin', 'invitation.create', 'viewer@example.com', NULL, 'as viewer');
INSERT INTO indexloom.audit_events VALUES (6, '2026-12-25 22:15:57.384228+00', 'key admin', 'connection.create', 'library', '22f3660d-f502-4283-afd7-472901a7edb9', 'postgres');
INSERT INTO indexloom.audit_events VALUES (7, '2026-12-25 22:15:57.402666+00', 'key admin', 'connection.create', 'search', 'c8b1ec00-cd4d-418f-a29b-19ee0c74f969', 'meilisearch');
INSERT INTO indexloom.audit_events VALUES (8, '2026-12-25 22:15:57.413558+00', 'key admin', 'connection.create', 'locked library', '13b0224e-25fc-451e-9796-27d8bc926e35', 'postgres');
INSERT INTO indexloom.audit_events VALUES (9, '2026-12-25 22:15:57.423471+00', 'key admin', 'connection.create', 'meilisearch', 'f20ef897-e0dc-48a5-82b5-50beba9e48e8', 'meilisearch');
INSERT INTO indexloom.audit_events VALUES (10, '2026-12-25 22:15:57.435828+00', 'key admin', 'connection.create', 'opensearch', '4b050ecc-dc57-4cd1-8fa0-2c8800192b25', 'opensearch');
INSERT INTO indexloom.audit_events VALUES (11, '2026-12-25 22:15:57.447809+00', 'key admin', 'connection.create', 'typesense', '6435ba7a-019c-4033-978c-99875ba5f0f7', 'typesense');
INSERT INTO indexloom.audit_events VALUES (12, '2026-12-25 22:15:57.464354+00', 'key admin', 'connection.create', 'referenced', 'ec06359e-09a5-44f3-8bf7-4f298fca7988', 'meilisearch');
INSERT INTO indexloom.audit_events VALUES (13, '2026-12-25 22:15:57.47767+00', 'key admin', 'connection.create', 'out', '1237ba5f-c8eb-4f9d-9be2-fb24094628f1', 'stdout');
INSERT INTO indexloom.audit_events VALUES (14, '2026-12-25 22:15:57.514029+00', 'key admin', 'webhook.create', 'on call', '69f20d48-78f9-45ff-9d86-a14f33bc5bc5', '127.0.0.1:36939');
INSERT INTO indexloom.audit_events VALUES (15, '2026-12-25 22:15:57.692912+00', 'key editor', 'pipeline.create', 'books', '08a83790-bcbb-41b3-9875-add94bdad7ee', 'version 1');
INSERT INTO indexloom.audit_events VALUES (16, '2026-12-25 22:15:58.132809+00', 'key editor', 'pipeline.save', 'books', '08a83790-bcbb-41b3-9875-add94bdad7ee', 'version 2');
INSERT INTO indexloom.audit_events VALUES (17, '2026-12-25 22:15:58.228617+00', 'key editor', 'schedule.create', 'books', '0bb06594-3370-4507-a063-84ff6c4afec9', 'verify at 0 3 29 2 * (UTC)');
INSERT INTO indexloom.audit_events VALUES (18, '2026-12-25 22:15:58.282906+00', 'key editor', 'pipeline.create', 'stops at a bad row', '05559071-9ac3-4cc4-8d92-fd8ac83e6656', 'version 1');
INSERT INTO indexloom.audit_events VALUES (19, '2026-12-25 22:15:58.298473+00', 'key editor', 'pipeline.create', 'wrong password', '7b0f48c9-ab2b-481d-ba34-09ac1deef614', 'version 1');
INSERT INTO indexloom.audit_events VALUES (20, '2026-12-25 22:15:58.320099+00', 'key editor', 'run.start', 'books', '1', 'Full load #1');
INSERT INTO indexloom.audit_events VALUES (21, '2026-12-25 22:15:58.3407+00', 'key editor', 'run.start', 'wrong password', '3', 'Full load #3');
INSERT INTO indexloom.audit_events VALUES (22, '2026-12-25 22:15:58.332144+00', 'key editor', 'run.start', 'stops at a bad row', '2', 'Full load #2');
INSERT INTO indexloom.audit_events VALUES (23, '2026-12-25 22:15:58.384909+00', 'key editor', 'pipeline.create', 'no engine', 'c90f3528-c9ac-4469-bea2-3c7a1c869f05', 'version 1');
INSERT INTO indexloom.audit_events VALUES (24, '2026-12-25 22:15:58.423215+00', 'key editor', 'run.start', 'no engine', '4', 'Full load #4');
INSERT INTO indexloom.audit_events VALUES (25, '2026-12-25 22:15:59.121178+00', 'key editor', 'run.start', 'books', '5', 'Verify #5');
INSERT INTO indexloom.audit_events VALUES (26, '2026-12-25 22:15:59.400924+00', 'key editor', 'run.start', 'books', '6', 'Live sync #6');
INSERT INTO indexloom.audit_events VALUES (27, '2026-12-25 22:16:00.078983+00', 'key editor', 'run.pause', 'books', '6', 'Live sync #6');
INSERT INTO indexloom.audit_events VALUES (28, '2026-12-25 22:16:00.546779+00', 'key editor', 'run.start', 'books', '7', 'Verify #7');
INSERT INTO indexloom.comparisons VALUES (7, 'search', 'rowdata-1', NULL, NULL, 'hash', NULL);
INSERT INTO indexloom.connections VALUES ('22f3660d-f502-4283-afd7-472901a7edb9', 'library', '{"type":"postgres","url":"postgres://postgres@127.0.0.1:20912/test_4cbd1ccff4"}', '["url"]', 'v1._C2cP6HKHVd8EQLN.NpcNRUqPOR5lZpmxTRLFdw.SYVMWQY8iJUGQbSMhgQhr8E4bmSD7YD0XyeF3j4n-FWAxS5kjNcMT5OThVM1qXnnAgpmEKGClEk5NayNoAxwKQZXq_BxX3Br5s7fdBgRKQjoB8DPTSEOendfx5zm2izXnCwP5V_jQiLXagXiaN6M0tVhkyo-bBM753xAdbZE', '2026-12-25 22:15:57.384228+00', '2026-12-25 22:15:57.384228+00');
INSERT INTO indexloom.connections VALUES ('c8b1ec00-cd4d-418f-a29b-19ee0c74f969', 'search', '{"type":"meilisearch","url":"http://127.0.0.1:22920"}', '["apiKey"]', 'v1.pob2_-GzEhImhNrt.oJkWR_6cyZCZBMEQXf4HWw.5rhYlq4jsAZp1dh01Y_c8ddO5ivzzYss8LeuBSmC_Us9pB0r1NH57kJG6bWJbuuEz01znupGHEmOnZyF9arK5rgCT-UoCfuqPMbtEsY', '2026-12-25 22:15:57.402666+00', '2026-12-25 22:15:57.402666+00');
INSERT INTO indexloom.connections VALUES ('13b0224e-25fc-451e-9796-27d8bc926e35', 'locked library', '{"type":"postgres","url":"postgres://postgres@127.0.0.1:20912/test_4cbd1ccff4"}', '["url"]', 'v1.t-QW2iIaiQuPSSms.WOy0dS5mPCHt7x_QnDzFmQ.1U7Qy51_jDGRFmt6tGfW7pBT41u2258bJrr1lrNX9kdugrRR11UgqXJI7oWZciYlOKTgKpq4n1R4ym_yLRVCJDrIxE7AjlEfsVe35ZZR1HK8lg', '2026-12-25 22:15:57.413558+00', '2026-12-25 22:15:57.413558+00');
INSERT INTO indexloom.connections VALUES ('f20ef897-e0dc-48a5-82b5-50beba9e48e8', 'meilisearch', '{"type":"meilisearch","url":"http://127.0.0.1:22920"}', '["apiKey"]', 'v1.Zgl0K8k-VRBVdZt0.9xmhCGAsSdHR0gnFXa1DTA.YLd9IazXyXL59nVZHniMKrTwFL_nLeUwebopnQ', '2026-12-25 22:15:57.423471+00', '2026-12-25 22:15:57.423471+00');
INSERT INTO indexloom.connections VALUES ('4b050ecc-dc57-4cd1-8fa0-2c8800192b25', 'opensearch', '{"type":"opensearch","url":"http://app@127.0.0.1:20012","username":"app"}', '["password","url"]', 'v1.yKjl0fHrdGkKpQBX.u8jxWmUvxXG0In-Obt99mQ.zE3_qu1kKdfWM8jzocPerSWYpipM8glnx4vSy3VZUW3F7NsOyG7KET_pnhq0dUBoCdpbPKihe17WK9RQw3rZsRfqdocS0zZAjbWALpkuNDjmxJ7nT4bI', '2026-12-25 22:15:57.435828+00', '2026-12-25 22:15:57.435828+00');
INSERT INTO indexloom.connections VALUES ('6435ba7a-019c-4033-978c-99875ba5f0f7', 'typesense', '{"type":"typesense","hosts":["127.0.0.1:20012"]}', '["apiKey"]', 'v1.N-wyiGOuoMNPjl6C.NZ638mV4lD2gKkVgTHNerw.Bn6DAmnD2S5VOj67VH3_-HV5f8wZTay7yYjdLQ', '2026-12-25 22:15:57.447809+00', '2026-12-25 22:15:57.447809+00');
INSERT INTO indexloom.connections VALUES ('ec06359e-09a5-44f3-8bf7-4f298fca7988', 'referenced', '{"type":"meilisearch","url":"http://127.0.0.1:20012","apiKey":{"env":"SEARCH_KEY"}}', '[]', NULL, '2026-12-25 22:15:57.464354+00', '2026-12-25 22:15:57.464354+00');
INSERT INTO indexloom.connections VALUES ('1237ba5f-c8eb-4f9d-9be2-fb24094628f1', 'out', '{"type":"stdout"}', '[]', NULL, '2026-12-25 22:15:57.47767+00', '2026-12-25 22:15:57.47767+00');
INSERT INTO indexloom.drift VALUES (1, 5, 'search', 'books', 'stale', 'rowdata-1', '["rowdata-1"]', '[{"path":"title","source":"\"rowdata first, revised\"","indexed":"\"rowdata first\""}]');
INSERT INTO indexloom.firing_alerts VALUES ('69f20d48-78f9-45ff-9d86-a14f33bc5bc5', '08a83790-bcbb-41b3-9875-add94bdad7ee', 'rejections', '2026-12-25 22:15:59.336769+00');
INSERT INTO indexloom.firing_alerts VALUES ('69f20d48-78f9-45ff-9d86-a14f33bc5bc5', '08a83790-bcbb-41b3-9875-add94bdad7ee', 'drift', '2026-12-25 22:15:59.336769+00');
INSERT INTO indexloom.firing_alerts VALUES ('69f20d48-78f9-45ff-9d86-a14f33bc5bc5', 'c90f3528-c9ac-4469-bea2-3c7a1c869f05', 'failure', '2026-12-25 22:15:59.336769+00');
INSERT INTO indexloom.firing_alerts VALUES ('69f20d48-78f9-45ff-9d86-a14f33bc5bc5', '05559071-9ac3-4cc4-8d92-fd8ac83e6656', 'failure', '2026-12-25 22:15:59.336769+00');
INSERT INTO indexloom.firing_alerts VALUES ('69f20d48-78f9-45ff-9d86-a14f33bc5bc5', '05559071-9ac3-4cc4-8d92-fd8ac83e6656', 'rejections', '2026-12-25 22:15:59.336769+00');
INSERT INTO indexloom.firing_alerts VALUES ('69f20d48-78f9-45ff-9d86-a14f33bc5bc5', '7b0f48c9-ab2b-481d-ba34-09ac1deef614', 'failure', '2026-12-25 22:15:59.336769+00');
INSERT INTO indexloom.generations VALUES (1, '05559071-9ac3-4cc4-8d92-fd8ac83e6656', 2, 1, 'search', 'http://127.0.0.1:22920', 'stops_at_a_bad_row_books', '4a807eb2', 'stops_at_a_bad_row_books__loom_799925504c41', 'loading', false, '{"name":"stops_at_a_bad_row_books","destination":{"connection":"search","indexPrefix":"stops at a bad row","maxRetries":0},"entries":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}],"key":["code"]}],"mapping":{"primaryKey":"_id","settings":{"searchableAttributes":["title"]}},"encodings":[{"id":{"from":"key","maxBytes":511,"legal":"^[A-Za-z0-9_-]+$","attribute":"_id"},"nulls":"write","timeFormat":"iso","point":"object"}],"notes":["The primary key is \"_id\", generated because the source key can hold characters that an id cannot."],"problems":[]}', 'dfd65fc6e20e3406200e4bf056557f81bb7099dcb3b9be766ff8364a493a93e4', NULL, NULL, NULL, '{}', '2026-12-25 22:15:58.720491+00', NULL);
INSERT INTO indexloom.generations VALUES (3, '08a83790-bcbb-41b3-9875-add94bdad7ee', 6, 2, 'search', 'http://127.0.0.1:22920', 'books_books', '8e5b3eb8', 'books_books__loom_8da251829933', 'current', false, '{"name":"books_books","destination":{"connection":"search","indexPrefix":"books","maxRetries":0},"entries":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}],"key":["code"]}],"mapping":{"primaryKey":"_id","settings":{"searchableAttributes":["title"]}},"encodings":[{"id":{"from":"key","maxBytes":511,"legal":"^[A-Za-z0-9_-]+$","attribute":"_id"},"nulls":"write","timeFormat":"iso","point":"object"}],"notes":["The primary key is \"_id\", that of the existing index."],"problems":[]}', 'dfd65fc6e20e3406200e4bf056557f81bb7099dcb3b9be766ff8364a493a93e4', NULL, NULL, '[["The publication indexloom_books was dropped or changed.","A8+/tK3z4ldD"],["books was renamed, dropped or replaced, or its partitions changed.","3b1gKHZP3YV7"],["The column books.code was renamed, dropped or given another type.","DEZwLgHblE/e"],["The column books.title was renamed, dropped or given another type.","pK07LQblILrK"],["The column books.pages was renamed, dropped or given another type.","jr9kxFFaTCQK"],["books was truncated or rewritten.","3b1gKHZP3YV7"],["The primary key or the row security of books changed.","kJrLSw3FboVQ"],["The replica identity of books changed.","NRuAKP2XU4xu"],["books was taken out of the publication.","TZOMBk4ZuiKl"]]', '{}', '2026-12-25 22:15:59.859437+00', '2026-12-25 22:16:00.024166+00');
INSERT INTO indexloom.index_owners VALUES ('http://127.0.0.1:22920', 'stops_at_a_bad_row_books', '05559071-9ac3-4cc4-8d92-fd8ac83e6656', false, true);
INSERT INTO indexloom.index_owners VALUES ('http://127.0.0.1:22920', 'books_books', '08a83790-bcbb-41b3-9875-add94bdad7ee', true, true);
INSERT INTO indexloom.known_columns VALUES ('08a83790-bcbb-41b3-9875-add94bdad7ee', '[{"schema":"public","table":"books","columns":["code","title","pages"]}]');
INSERT INTO indexloom.links VALUES ('327bdabd-92df-45f8-b747-f10a133b89c9', 'invitation', 'd22dec35d17f075fcfa024f17cc9f43048b75b3c9fb181137bbd695d5ca4918c', 'viewer@example.com', 'viewer', 'key admin', '2026-12-25 22:15:57.170988+00', '2027-01-01 22:15:57.174+00');
INSERT INTO indexloom.migrations VALUES (1, 'cddfaec1ae728e9b5dd3a0e4d7c8819a0d55f25ebfc152b22e365ec2863c87e0', 1798236952680);
INSERT INTO indexloom.pending_keys VALUES (1, 1, 3, 'books', '["rowdata-2"]', '5inMvJN5p5KFYZQ1J9MPjzgm5SaRIgWQOnXn0XEBCqA=', NULL, '2026-12-25 22:16:00.456+00');
INSERT INTO indexloom.pending_keys VALUES (2, 2, 3, 'books', '["rowdata-1"]', 'aS8ZFKlvReLu9TIRUi+LNR/zHsVtBWEShQPzZNy/hVg=', NULL, '2026-12-25 22:16:00.456+00');
INSERT INTO indexloom.pipeline_versions VALUES ('08a83790-bcbb-41b3-9875-add94bdad7ee', 1, '{"name":"books","source":"library","destinations":[{"connection":"search","indexPrefix":"books","maxRetries":0}],"indexes":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}]}]}', '{"library":"22f3660d-f502-4283-afd7-472901a7edb9","search":"c8b1ec00-cd4d-418f-a29b-19ee0c74f969"}', 'key editor', NULL, '2026-12-25 22:15:57.692912+00');
INSERT INTO indexloom.pipeline_versions VALUES ('08a83790-bcbb-41b3-9875-add94bdad7ee', 2, '{"name":"books","source":"library","onError":"skip","destinations":[{"connection":"search","indexPrefix":"books","maxRetries":0}],"indexes":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}]}]}', '{"library":"22f3660d-f502-4283-afd7-472901a7edb9","search":"c8b1ec00-cd4d-418f-a29b-19ee0c74f969"}', 'key editor', NULL, '2026-12-25 22:15:58.132809+00');
INSERT INTO indexloom.pipeline_versions VALUES ('05559071-9ac3-4cc4-8d92-fd8ac83e6656', 1, '{"name":"stops at a bad row","source":"library","destinations":[{"connection":"search","indexPrefix":"stops at a bad row","maxRetries":0}],"indexes":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}]}]}', '{"library":"22f3660d-f502-4283-afd7-472901a7edb9","search":"c8b1ec00-cd4d-418f-a29b-19ee0c74f969"}', 'key editor', NULL, '2026-12-25 22:15:58.282906+00');
INSERT INTO indexloom.pipeline_versions VALUES ('7b0f48c9-ab2b-481d-ba34-09ac1deef614', 1, '{"name":"wrong password","source":"locked library","destinations":[{"connection":"out","indexPrefix":"wrong password","maxRetries":0}],"indexes":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}]}]}', '{"locked library":"13b0224e-25fc-451e-9796-27d8bc926e35","out":"1237ba5f-c8eb-4f9d-9be2-fb24094628f1"}', 'key editor', NULL, '2026-12-25 22:15:58.298473+00');
INSERT INTO indexloom.pipeline_versions VALUES ('c90f3528-c9ac-4469-bea2-3c7a1c869f05', 1, '{"name":"no engine","source":"library","destinations":[{"connection":"meilisearch","indexPrefix":"no engine","maxRetries":0},{"connection":"opensearch","indexPrefix":"no engine","maxRetries":0},{"connection":"typesense","indexPrefix":"no engine","maxRetries":0}],"indexes":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}]}]}', '{"library":"22f3660d-f502-4283-afd7-472901a7edb9","meilisearch":"f20ef897-e0dc-48a5-82b5-50beba9e48e8","opensearch":"4b050ecc-dc57-4cd1-8fa0-2c8800192b25","typesense":"6435ba7a-019c-4033-978c-99875ba5f0f7"}', 'key editor', NULL, '2026-12-25 22:15:58.384909+00');
INSERT INTO indexloom.pipelines VALUES ('08a83790-bcbb-41b3-9875-add94bdad7ee', 'books', 2, '2026-12-25 22:15:57.692912+00', '2026-12-25 22:15:58.132809+00');
INSERT INTO indexloom.pipelines VALUES ('05559071-9ac3-4cc4-8d92-fd8ac83e6656', 'stops at a bad row', 1, '2026-12-25 22:15:58.282906+00', '2026-12-25 22:15:58.282906+00');
INSERT INTO indexloom.pipelines VALUES ('7b0f48c9-ab2b-481d-ba34-09ac1deef614', 'wrong password', 1, '2026-12-25 22:15:58.298473+00', '2026-12-25 22:15:58.298473+00');
INSERT INTO indexloom.pipelines VALUES ('c90f3528-c9ac-4469-bea2-3c7a1c869f05', 'no engine', 1, '2026-12-25 22:15:58.384909+00', '2026-12-25 22:15:58.384909+00');
INSERT INTO indexloom.ranges VALUES (1, 2, 1, 'books', NULL, NULL, true, '6bc9c351-abee-4cd2-981b-ced1fc0c5586', NULL, 1, false, 1, 1);
INSERT INTO indexloom.ranges VALUES (3, 6, 3, 'books', NULL, NULL, true, '6bc9c351-abee-4cd2-981b-ced1fc0c5586', '2026-12-25 22:16:14.920307+00', 1, true, 1, 1);
INSERT INTO indexloom.rejections VALUES (1, '05559071-9ac3-4cc4-8d92-fd8ac83e6656', 2, 1, 'search', 'books', '["rowdata-2"]', '5inMvJN5p5KFYZQ1J9MPjzgm5SaRIgWQOnXn0XEBCqA=', 'rowdata-2', 'cast_failed', '"pages" holds "rowdata many", which is not an integer.', 'pages', '{"_id":"rowdata-2","code":"rowdata-2","title":"rowdata second","pages":"rowdata many"}', false, '2026-12-25 22:15:58.891109+00');
INSERT INTO indexloom.rejections VALUES (2, '08a83790-bcbb-41b3-9875-add94bdad7ee', 6, 3, 'search', 'books', '["rowdata-2"]', '5inMvJN5p5KFYZQ1J9MPjzgm5SaRIgWQOnXn0XEBCqA=', 'rowdata-2', 'cast_failed', '"pages" holds "rowdata many", which is not an integer.', 'pages', '{"_id":"rowdata-2","code":"rowdata-2","title":"rowdata second, revised","pages":"rowdata many"}', false, '2026-12-25 22:15:59.958442+00');
INSERT INTO indexloom.run_events VALUES (1, 1, '2026-12-25 22:15:58.320099+00', 'info', 'Queued.', 'queued');
INSERT INTO indexloom.run_events VALUES (2, 3, '2026-12-25 22:15:58.3407+00', 'info', 'Queued.', 'queued');
INSERT INTO indexloom.run_events VALUES (3, 2, '2026-12-25 22:15:58.332144+00', 'info', 'Queued.', 'queued');
INSERT INTO indexloom.run_events VALUES (4, 4, '2026-12-25 22:15:58.423215+00', 'info', 'Queued.', 'queued');
INSERT INTO indexloom.run_events VALUES (5, 1, '2026-12-25 22:15:58.513767+00', 'info', 'Preparing.', 'preparing');
INSERT INTO indexloom.run_events VALUES (6, 2, '2026-12-25 22:15:58.547577+00', 'info', 'Preparing.', 'preparing');
INSERT INTO indexloom.run_events VALUES (7, 4, '2026-12-25 22:15:58.572957+00', 'error', '"opensearch" and "typesense" would both write no_engine_books on the same server.', NULL);
INSERT INTO indexloom.run_events VALUES (8, 3, '2026-12-25 22:15:58.598943+00', 'info', 'Preparing.', 'preparing');
INSERT INTO indexloom.run_events VALUES (9, 3, '2026-12-25 22:15:58.690461+00', 'error', 'wrong_password_books in out: Postgres refused the user name or password: password authentication failed for user "postgres"', NULL);
INSERT INTO indexloom.run_events VALUES (10, 2, '2026-12-25 22:15:58.792226+00', 'info', 'stops_at_a_bad_row_books in search: The primary key is "_id", generated because the source key can hold characters that an id cannot.', NULL);
INSERT INTO indexloom.run_events VALUES (11, 2, '2026-12-25 22:15:58.795732+00', 'info', 'Loading.', 'loading');
INSERT INTO indexloom.run_events VALUES (12, 1, '2026-12-25 22:15:58.798574+00', 'info', 'books_books in search: The primary key is "_id", generated because the source key can hold characters that an id cannot.', NULL);
INSERT INTO indexloom.run_events VALUES (13, 1, '2026-12-25 22:15:58.801852+00', 'info', 'Loading.', 'loading');
INSERT INTO indexloom.run_events VALUES (14, 2, '2026-12-25 22:15:58.948954+00', 'error', 'stops_at_a_bad_row_books in search: Stopped by the error document_rejected.', NULL);
INSERT INTO indexloom.run_events VALUES (15, 1, '2026-12-25 22:15:58.960137+00', 'info', 'Waiting for the engine.', 'waiting');
INSERT INTO indexloom.run_events VALUES (16, 1, '2026-12-25 22:15:58.986981+00', 'info', 'Swapping.', 'swapping');
INSERT INTO indexloom.run_events VALUES (17, 1, '2026-12-25 22:15:59.041384+00', 'info', 'books_books in search now serves version 2.', NULL);
INSERT INTO indexloom.run_events VALUES (18, 5, '2026-12-25 22:15:59.121178+00', 'info', 'Queued.', 'queued');
INSERT INTO indexloom.run_events VALUES (19, 5, '2026-12-25 22:15:59.185865+00', 'info', 'Comparing the index with the source.', 'comparing');
INSERT INTO indexloom.run_events VALUES (20, 6, '2026-12-25 22:15:59.400924+00', 'info', 'Queued.', 'queued');
INSERT INTO indexloom.run_events VALUES (21, 6, '2026-12-25 22:15:59.602213+00', 'warning', 'max_slot_wal_keep_size is unset, so with no worker running the slot holds WAL until the disk is full.', NULL);
INSERT INTO indexloom.run_events VALUES (22, 6, '2026-12-25 22:15:59.777234+00', 'info', 'Preparing.', 'preparing');
INSERT INTO indexloom.run_events VALUES (23, 6, '2026-12-25 22:15:59.905451+00', 'info', 'books_books in search: The primary key is "_id", that of the existing index.', NULL);
INSERT INTO indexloom.run_events VALUES (24, 6, '2026-12-25 22:15:59.911177+00', 'info', 'Loading.', 'loading');
INSERT INTO indexloom.run_events VALUES (25, 6, '2026-12-25 22:15:59.969191+00', 'info', 'Waiting for the engine.', 'waiting');
INSERT INTO indexloom.run_events VALUES (26, 6, '2026-12-25 22:15:59.983726+00', 'info', 'Swapping.', 'swapping');
INSERT INTO indexloom.run_events VALUES (27, 6, '2026-12-25 22:16:00.027385+00', 'info', 'books_books in search now serves version 2.', NULL);
INSERT INTO indexloom.run_events VALUES (28, 6, '2026-12-25 22:16:00.036772+00', 'info', 'Following changes.', 'following');
INSERT INTO indexloom.run_events VALUES (29, 7, '2026-12-25 22:16:00.546779+00', 'info', 'Queued.', 'queued');
INSERT INTO indexloom.run_targets VALUES (3, 3, 'out', 'books', 'wrong_password_books', 'failed', 'preparing', '{"code":"source_authentication","message":"Postgres refused the user name or password: password authentication failed for user \"postgres\"","remedy":"Correct the connection''s user and password."}', true, NULL, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO indexloom.run_targets VALUES (2, 2, 'search', 'books', 'stops_at_a_bad_row_books', 'failed', 'loading', '{"code":"document_rejected","message":"The document with the key rowdata-2 of books was rejected: \"pages\" holds \"rowdata many\", which is not an integer.","remedy":"Correct the row or the mapping, or set onError to skip, which lists such documents and carries on."}', true, 2, 2, 1, 1, 0, 160, 24, 52, 0, 0, 0);
INSERT INTO indexloom.run_targets VALUES (1, 1, 'search', 'books', 'books_books', 'succeeded', 'swapping', NULL, true, 2, 2, 1, 1, 0, 160, 15, 59, 0, 0, 0);
INSERT INTO indexloom.run_targets VALUES (4, 5, 'search', 'books', 'books_books', 'succeeded', 'comparing', NULL, true, 2, 2, 0, 1, 0, 0, 3, 0, 0, 1, 0);
INSERT INTO indexloom.run_targets VALUES (5, 6, 'search', 'books', 'books_books', 'running', 'following', NULL, true, 2, 2, 1, 1, 0, 178, 3, 31, 0, 0, 0);
INSERT INTO indexloom.runs VALUES (4, 'c90f3528-c9ac-4469-bea2-3c7a1c869f05', 1, 'full', '{}', 'failed', 'queued', NULL, false, '6bc9c351-abee-4cd2-981b-ced1fc0c5586', 1, 'manual', 'key editor', '{"code":"invalid_pipeline","message":"\"opensearch\" and \"typesense\" would both write no_engine_books on the same server.","remedy":"Remove one, or give it another indexPrefix."}', '2026-12-25 22:15:58.423215+00', '2026-12-25 22:15:58.47256+00', '2026-12-25 22:15:58.586471+00');
INSERT INTO indexloom.runs VALUES (3, '7b0f48c9-ab2b-481d-ba34-09ac1deef614', 1, 'full', '{}', 'failed', 'preparing', NULL, false, '6bc9c351-abee-4cd2-981b-ced1fc0c5586', 1, 'manual', 'key editor', '{"code":"source_authentication","message":"Postgres refused the user name or password: password authentication failed for user \"postgres\"","remedy":"Correct the connection''s user and password."}', '2026-12-25 22:15:58.3407+00', '2026-12-25 22:15:58.405839+00', '2026-12-25 22:15:58.693787+00');
INSERT INTO indexloom.runs VALUES (2, '05559071-9ac3-4cc4-8d92-fd8ac83e6656', 1, 'full', '{}', 'failed', 'loading', NULL, false, '6bc9c351-abee-4cd2-981b-ced1fc0c5586', 1, 'manual', 'key editor', '{"code":"document_rejected","message":"The document with the key rowdata-2 of books was rejected: \"pages\" holds \"rowdata many\", which is not an integer.","remedy":"Correct the row or the mapping, or set onError to skip, which lists such documents and carries on."}', '2026-12-25 22:15:58.332144+00', '2026-12-25 22:15:58.393586+00', '2026-12-25 22:15:58.967166+00');
INSERT INTO indexloom.runs VALUES (1, '08a83790-bcbb-41b3-9875-add94bdad7ee', 2, 'full', '{}', 'rejections', 'swapping', NULL, false, '6bc9c351-abee-4cd2-981b-ced1fc0c5586', 1, 'manual', 'key editor', NULL, '2026-12-25 22:15:58.320099+00', '2026-12-25 22:15:58.374282+00', '2026-12-25 22:15:59.053824+00');
INSERT INTO indexloom.runs VALUES (5, '08a83790-bcbb-41b3-9875-add94bdad7ee', 2, 'verify', '{}', 'drift', 'comparing', NULL, false, '6bc9c351-abee-4cd2-981b-ced1fc0c5586', 1, 'manual', 'key editor', NULL, '2026-12-25 22:15:59.121178+00', '2026-12-25 22:15:59.156274+00', '2026-12-25 22:15:59.300054+00');
INSERT INTO indexloom.runs VALUES (6, '08a83790-bcbb-41b3-9875-add94bdad7ee', 2, 'live', '{}', 'paused', 'following', 'pause', false, '6bc9c351-abee-4cd2-981b-ced1fc0c5586', 1, 'manual', 'key editor', NULL, '2026-12-25 22:15:59.400924+00', '2026-12-25 22:15:59.464972+00', NULL);
INSERT INTO indexloom.runs VALUES (7, '08a83790-bcbb-41b3-9875-add94bdad7ee', 2, 'verify', '{}', 'queued', 'queued', NULL, false, NULL, 0, 'manual', 'key editor', NULL, '2026-12-25 22:16:00.546779+00', NULL, NULL);
INSERT INTO indexloom.samples VALUES (1, 1, '08a83790-bcbb-41b3-9875-add94bdad7ee', '2026-12-25 22:15:58.464826+00', 0, NULL, NULL, NULL);
INSERT INTO indexloom.samples VALUES (2, 2, '05559071-9ac3-4cc4-8d92-fd8ac83e6656', '2026-12-25 22:15:58.520877+00', 0, NULL, NULL, NULL);
INSERT INTO indexloom.samples VALUES (3, 3, '7b0f48c9-ab2b-481d-ba34-09ac1deef614', '2026-12-25 22:15:58.555126+00', 0, NULL, NULL, NULL);
INSERT INTO indexloom.samples VALUES (4, 3, '7b0f48c9-ab2b-481d-ba34-09ac1deef614', '2026-12-25 22:15:58.69218+00', 0, NULL, NULL, NULL);
INSERT INTO indexloom.samples VALUES (5, 2, '05559071-9ac3-4cc4-8d92-fd8ac83e6656', '2026-12-25 22:15:58.952538+00', 1, NULL, NULL, NULL);
INSERT INTO indexloom.samples VALUES (6, 1, '08a83790-bcbb-41b3-9875-add94bdad7ee', '2026-12-25 22:15:59.043467+00', 1, NULL, NULL, NULL);
INSERT INTO indexloom.samples VALUES (7, 5, '08a83790-bcbb-41b3-9875-add94bdad7ee', '2026-12-25 22:15:59.178619+00', 0, NULL, NULL, NULL);
INSERT INTO indexloom.samples VALUES (8, 5, '08a83790-bcbb-41b3-9875-add94bdad7ee', '2026-12-25 22:15:59.289969+00', 0, NULL, NULL, NULL);
INSERT INTO indexloom.samples VALUES (9, 6, '08a83790-bcbb-41b3-9875-add94bdad7ee', '2026-12-25 22:15:59.698355+00', 0, 0, 0, NULL);
INSERT INTO indexloom.samples VALUES (10, 6, '08a83790-bcbb-41b3-9875-add94bdad7ee', '2026-12-25 22:16:00.472393+00', 1, 0, 0, 20896);
INSERT INTO indexloom.schedules VALUES ('0bb06594-3370-4507-a063-84ff6c4afec9', '08a83790-bcbb-41b3-9875-add94bdad7ee', 'verify', '0 3 29 2 *', 'UTC', true, '2028-02-29 03:00:00+00', NULL, NULL, '2026-12-25 22:15:58.228617+00');
INSERT INTO indexloom.sessions VALUES ('0a567482-efcf-4c7d-9184-948945eb7cfb', 'f1279c7d-d752-4d18-a244-ba857c729863', 'SsN0h2NkEPsX3xEZe82R98HIjh9nfWDY', '', '', '2027-01-08 22:15:57.122+00', '2026-12-25 22:15:57.122+00', '2026-12-25 22:15:57.122+00');
INSERT INTO indexloom.sign_in_attempts VALUES ('overall', 1, '2026-12-25 22:16:57.208264+00');
INSERT INTO indexloom.sign_in_attempts VALUES ('ba278321d08c10713ee4f0826eb57f4d1610b325a6c3c32a118296871cd4e79d', 1, '2026-12-25 22:30:57.210565+00');
INSERT INTO indexloom.streams VALUES ('08a83790-bcbb-41b3-9875-add94bdad7ee', '22f3660d-f502-4283-afd7-472901a7edb9', 'indexloom_08a83790bcbb41b39875add94bdad7ee', 'indexloom_books');
INSERT INTO indexloom.users VALUES ('f1279c7d-d752-4d18-a244-ba857c729863', 'admin@example.com', 'admin@example.com', false, NULL, 'admin', '2026-12-25 22:15:56.859602+00', '2026-12-25 22:15:56.859602+00');
INSERT INTO indexloom.webhooks VALUES ('69f20d48-78f9-45ff-9d86-a14f33bc5bc5', 'on call', '127.0.0.1:36939', 'v1.Y8LMB6fA21a9Y3lw.N1zJGV8Uh2rTzAec71RLqw.3BwK0XESlkJfmZMO7R_O5m7A5SfGR1X8SkcDv_t1vaNveLI8k1wb2twLsA', 'v1.ok6HKjXWDfAnNKhq.uTcdkId9fyLwK98EaSOq7w.ptpG4I4mc-Pdt3w-GNqynAMr_BXkDiPrkGwGjsMUcVgUvfdt7tmgGaJ191rCAE6uDmo', '["failure","rejections","drift","lag","wal"]', 60, 1024, true, '2026-12-25 22:15:57.514029+00');
INSERT INTO indexloom.workers VALUES ('6bc9c351-abee-4cd2-981b-ced1fc0c5586', 'worker.example.com', 12761, false, 'pool-4c2a8b1ccf1ac748e4', 150249472, '2026-12-25 22:15:57.026721+00', '2026-12-25 22:15:59.529889+00');
INSERT INTO indexloom_queue._private_jobs OVERRIDING SYSTEM VALUE VALUES (8, NULL, 3, '{"deliveryId" : 1}', 0, '2026-12-25 22:16:02.150544+00', 1, 25, '127.0.0.1:36939 answered with status 500.', '2026-12-25 22:15:59.336769+00', '2026-12-25 22:15:59.336769+00', NULL, NULL, NULL, 0, NULL, DEFAULT);
INSERT INTO indexloom_queue._private_jobs OVERRIDING SYSTEM VALUE VALUES (10, NULL, 3, '{"deliveryId" : 3}', 0, '2026-12-25 22:16:02.154954+00', 1, 25, '127.0.0.1:36939 answered with status 500.', '2026-12-25 22:15:59.336769+00', '2026-12-25 22:15:59.336769+00', NULL, NULL, NULL, 0, NULL, DEFAULT);
INSERT INTO indexloom_queue._private_jobs OVERRIDING SYSTEM VALUE VALUES (9, NULL, 3, '{"deliveryId" : 2}', 0, '2026-12-25 22:16:02.154887+00', 1, 25, '127.0.0.1:36939 answered with status 500.', '2026-12-25 22:15:59.336769+00', '2026-12-25 22:15:59.336769+00', NULL, NULL, NULL, 0, NULL, DEFAULT);
INSERT INTO indexloom_queue._private_jobs OVERRIDING SYSTEM VALUE VALUES (12, NULL, 3, '{"deliveryId" : 5}', 0, '2026-12-25 22:16:02.175666+00', 1, 25, '127.0.0.1:36939 answered with status 500.', '2026-12-25 22:15:59.336769+00', '2026-12-25 22:15:59.336769+00', NULL, NULL, NULL, 0, NULL, DEFAULT);
INSERT INTO indexloom_queue._private_jobs OVERRIDING SYSTEM VALUE VALUES (13, NULL, 3, '{"deliveryId" : 6}', 0, '2026-12-25 22:16:02.177105+00', 1, 25, '127.0.0.1:36939 answered with status 500.', '2026-12-25 22:15:59.336769+00', '2026-12-25 22:15:59.336769+00', NULL, NULL, NULL, 0, NULL, DEFAULT);
INSERT INTO indexloom_queue._private_jobs OVERRIDING SYSTEM VALUE VALUES (11, NULL, 3, '{"deliveryId" : 4}', 0, '2026-12-25 22:16:02.179813+00', 1, 25, '127.0.0.1:36939 answered with status 500.', '2026-12-25 22:15:59.336769+00', '2026-12-25 22:15:59.336769+00', NULL, NULL, NULL, 0, NULL, DEFAULT);
INSERT INTO indexloom_queue._private_jobs OVERRIDING SYSTEM VALUE VALUES (15, NULL, 2, '{"runId" : 6}', 0, '2026-12-25 22:15:59.911689+00', 0, 1, NULL, '2026-12-25 22:15:59.911689+00', '2026-12-25 22:15:59.911689+00', 'ranges:6', NULL, NULL, 0, '{"batch": true, "run:6": true}', DEFAULT);
INSERT INTO indexloom_queue._private_jobs OVERRIDING SYSTEM VALUE VALUES (16, NULL, 1, '{"runId" : 7}', 0, '2026-12-25 22:16:00.546779+00', 0, 1, NULL, '2026-12-25 22:16:00.546779+00', '2026-12-25 22:16:00.546779+00', 'run:7', NULL, NULL, 0, '{"batch": true}', DEFAULT);
INSERT INTO indexloom_queue._private_tasks OVERRIDING SYSTEM VALUE VALUES (1, 'run');
INSERT INTO indexloom_queue._private_tasks OVERRIDING SYSTEM VALUE VALUES (2, 'ranges');
INSERT INTO indexloom_queue._private_tasks OVERRIDING SYSTEM VALUE VALUES (3, 'deliver_alert');
INSERT INTO indexloom_queue.migrations VALUES (1, '2026-12-25 22:15:55.501833+00', true);
INSERT INTO indexloom_queue.migrations VALUES (2, '2026-12-25 22:15:55.507886+00', false);
INSERT INTO indexloom_queue.migrations VALUES (3, '2026-12-25 22:15:55.511077+00', true);
INSERT INTO indexloom_queue.migrations VALUES (4, '2026-12-25 22:15:55.513272+00', false);
INSERT INTO indexloom_queue.migrations VALUES (5, '2026-12-25 22:15:55.514949+00', false);
INSERT INTO indexloom_queue.migrations VALUES (6, '2026-12-25 22:15:55.516737+00', false);
INSERT INTO indexloom_queue.migrations VALUES (7, '2026-12-25 22:15:55.518521+00', false);
INSERT INTO indexloom_queue.migrations VALUES (8, '2026-12-25 22:15:55.52051+00', false);
INSERT INTO indexloom_queue.migrations VALUES (9, '2026-12-25 22:15:55.522685+00', false);
INSERT INTO indexloom_queue.migrations VALUES (10, '2026-12-25 22:15:55.524218+00', false);
INSERT INTO indexloom_queue.migrations VALUES (11, '2026-12-25 22:15:55.525252+00', true);
INSERT INTO indexloom_queue.migrations VALUES (12, '2026-12-25 22:15:55.540505+00', false);
INSERT INTO indexloom_queue.migrations VALUES (13, '2026-12-25 22:15:55.543083+00', true);
INSERT INTO indexloom_queue.migrations VALUES (14, '2026-12-25 22:15:55.546505+00', true);
INSERT INTO indexloom_queue.migrations VALUES (15, '2026-12-25 22:15:55.548732+00', false);
INSERT INTO indexloom_queue.migrations VALUES (16, '2026-12-25 22:15:55.550603+00', true);
INSERT INTO indexloom_queue.migrations VALUES (17, '2026-12-25 22:15:55.555125+00', false);
INSERT INTO indexloom_queue.migrations VALUES (18, '2026-12-25 22:15:55.55752+00', false);
INSERT INTO indexloom_queue.migrations VALUES (19, '2026-12-25 22:15:55.559541+00', true);
SELECT pg_catalog.setval('indexloom.alert_deliveries_id_seq', 6, true);
SELECT pg_catalog.setval('indexloom.audit_events_id_seq', 28, true);
SELECT pg_catalog.setval('indexloom.drift_id_seq', 1, true);
SELECT pg_catalog.setval('indexloom.generations_id_seq', 3, true);
SELECT pg_catalog.setval('indexloom.migrations_id_seq', 1, true);
SELECT pg_catalog.setval('indexloom.pending_keys_position_seq', 2, true);
SELECT pg_catalog.setval('indexloom.pending_keys_revision_seq', 2, true);
SELECT pg_catalog.setval('indexloom.ranges_id_seq', 3, true);
SELECT pg_catalog.setval('indexloom.rejections_id_seq', 3, true);
SELECT pg_catalog.setval('indexloom.run_events_id_seq', 29, true);
SELECT pg_catalog.setval('indexloom.run_targets_id_seq', 6, true);
SELECT pg_catalog.setval('indexloom.runs_id_seq', 7, true);
SELECT pg_catalog.setval('indexloom.samples_id_seq', 10, true);
SELECT pg_catalog.setval('indexloom_queue.job_queues_id_seq', 1, false);
SELECT pg_catalog.setval('indexloom_queue.jobs_id_seq1', 16, true);
SELECT pg_catalog.setval('indexloom_queue.tasks_id_seq', 19, true);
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
ALTER TABLE ONLY indexloom.links
    ADD CONSTRAINT links_pkey PRIMARY KEY (id);
ALTER TABLE ONLY indexloom.links
    ADD CONSTRAINT "links_tokenHash_unique" UNIQUE (token_hash);
ALTER TABLE ONLY indexloom.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (id);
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
CREATE INDEX alert_deliveries_webhook_id_id_index ON indexloom.alert_deliveries USING btree (webhook_id, id);
CREATE INDEX audit_events_subject_id_id_index ON indexloom.audit_events USING btree (subject_id, id);
CREATE INDEX drift_run_id_id_index ON indexloom.drift USING btree (run_id, id);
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
