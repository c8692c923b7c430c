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
    plan json NOT NULL,
    rebuild_reason text,
    fingerprint text,
    cursors json,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    current_at timestamp with time zone,
    signature text NOT NULL,
    unsure_until timestamp with time zone,
    sweep boolean DEFAULT false NOT NULL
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
    worker_id text,
    attempt integer DEFAULT 0 NOT NULL,
    done boolean DEFAULT false NOT NULL,
    written bigint DEFAULT 0 NOT NULL,
    shared boolean NOT NULL,
    leased_until timestamp with time zone,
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
    generation_id bigint NOT NULL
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
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    skip_reason text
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
INSERT INTO indexloom.accounts VALUES ('5ac5989a-0e7a-47b7-9e3b-c33d72ddaaaf', '6f0663e1-8790-49a7-b245-5937f6198c27', '6f0663e1-8790-49a7-b245-5937f6198c27', 'credential', '83e0aa8c549135d9f1635731630a3915:cfee0a4bd72954ba01eb66dde9be519a572b62149eddd09adfb3020bb522ffaa521b733bdbf860dd81bea876df491b11a361020aec4cbed71d722adfaa6e52ab', NULL, NULL, NULL, NULL, NULL, NULL, '2026-12-25 20:03:16.674956+00', '2026-12-25 20:03:16.674956+00');
INSERT INTO indexloom.alert_deliveries VALUES (2, 'df36920c-6431-4b46-ae42-30067f1d0286', '1eaa4519-0ab1-492f-a6e2-1a885013b6df drift', 'books: Verify #5 found 1 document that differs from the source.', '{"text":"🔴 books: Verify #5 found 1 document that differs from the source.","event":"firing","kind":"drift","pipeline":{"id":"1eaa4519-0ab1-492f-a6e2-1a885013b6df","name":"books"},"message":"Verify #5 found 1 document that differs from the source.","at":"2026-12-25T20:03:30.994Z"}', 'pending', 2, '127.0.0.1:39903 answered with status 500.', '2026-12-25 20:03:30.994567+00');
INSERT INTO indexloom.alert_deliveries VALUES (1, 'df36920c-6431-4b46-ae42-30067f1d0286', '1eaa4519-0ab1-492f-a6e2-1a885013b6df rejections', 'books: 1 document was rejected, so search lacks or misstates it.', '{"text":"🔴 books: 1 document was rejected, so search lacks or misstates it.","event":"firing","kind":"rejections","pipeline":{"id":"1eaa4519-0ab1-492f-a6e2-1a885013b6df","name":"books"},"message":"1 document was rejected, so search lacks or misstates it.","at":"2026-12-25T20:03:30.994Z"}', 'pending', 2, '127.0.0.1:39903 answered with status 500.', '2026-12-25 20:03:30.994567+00');
INSERT INTO indexloom.alert_deliveries VALUES (3, 'df36920c-6431-4b46-ae42-30067f1d0286', '32b1994b-91a7-4a48-8574-a8375f3a4114 failure', 'no engine: Full load #4 failed. "opensearch" and "typesense" would both write no_engine_books on the same server.', '{"text":"🔴 no engine: Full load #4 failed. \"opensearch\" and \"typesense\" would both write no_engine_books on the same server.","event":"firing","kind":"failure","pipeline":{"id":"32b1994b-91a7-4a48-8574-a8375f3a4114","name":"no engine"},"message":"Full load #4 failed. \"opensearch\" and \"typesense\" would both write no_engine_books on the same server.","at":"2026-12-25T20:03:30.994Z"}', 'pending', 2, '127.0.0.1:39903 answered with status 500.', '2026-12-25 20:03:30.994567+00');
INSERT INTO indexloom.alert_deliveries VALUES (5, 'df36920c-6431-4b46-ae42-30067f1d0286', '903cab20-dbc9-4a65-a2ee-85d8d06ee70f rejections', 'stops at a bad row: 1 document was rejected, so search lacks or misstates it.', '{"text":"🔴 stops at a bad row: 1 document was rejected, so search lacks or misstates it.","event":"firing","kind":"rejections","pipeline":{"id":"903cab20-dbc9-4a65-a2ee-85d8d06ee70f","name":"stops at a bad row"},"message":"1 document was rejected, so search lacks or misstates it.","at":"2026-12-25T20:03:30.994Z"}', 'pending', 2, '127.0.0.1:39903 answered with status 500.', '2026-12-25 20:03:30.994567+00');
INSERT INTO indexloom.alert_deliveries VALUES (4, 'df36920c-6431-4b46-ae42-30067f1d0286', '903cab20-dbc9-4a65-a2ee-85d8d06ee70f failure', 'stops at a bad row: Full load #1 failed. A document was rejected, and the pipeline is set to stop at the first one.', '{"text":"🔴 stops at a bad row: Full load #1 failed. A document was rejected, and the pipeline is set to stop at the first one.","event":"firing","kind":"failure","pipeline":{"id":"903cab20-dbc9-4a65-a2ee-85d8d06ee70f","name":"stops at a bad row"},"message":"Full load #1 failed. A document was rejected, and the pipeline is set to stop at the first one.","at":"2026-12-25T20:03:30.994Z"}', 'pending', 2, '127.0.0.1:39903 answered with status 500.', '2026-12-25 20:03:30.994567+00');
INSERT INTO indexloom.alert_deliveries VALUES (6, 'df36920c-6431-4b46-ae42-30067f1d0286', '43c2fa8c-8c21-414f-9c24-e152d000f419 failure', 'wrong password: Full load #3 failed. Postgres refused the user name or password: password authentication failed for user "postgres"', '{"text":"🔴 wrong password: Full load #3 failed. Postgres refused the user name or password: password authentication failed for user \"postgres\"","event":"firing","kind":"failure","pipeline":{"id":"43c2fa8c-8c21-414f-9c24-e152d000f419","name":"wrong password"},"message":"Full load #3 failed. Postgres refused the user name or password: password authentication failed for user \"postgres\"","at":"2026-12-25T20:03:30.994Z"}', 'pending', 2, '127.0.0.1:39903 answered with status 500.', '2026-12-25 20:03:30.994567+00');
INSERT INTO indexloom.api_keys VALUES ('bcc13bbb-029f-4fc8-9f98-d3c582b07fde', 'viewer', 'viewer', 'ilk_ywPxzc', '63f0832e2afc8aa986a1941b539627515e094cc99a19f81dca53426e0f0dbd64', 'command line', '2026-12-25 20:03:06.38541+00', NULL, NULL);
INSERT INTO indexloom.api_keys VALUES ('b5134d7a-08e1-4f38-b000-c27e4e4a3550', 'admin', 'admin', 'ilk_V476OI', '38be877f47f03215ab0349f2f57bf5ae385cc0fa6ee4acf9c46bae495fabeaf4', 'command line', '2026-12-25 20:03:06.421711+00', '2026-12-25 20:03:17.741+00', NULL);
INSERT INTO indexloom.api_keys VALUES ('59f1cc27-90d2-42c3-9fdb-fcb51db1ada5', 'editor', 'editor', 'ilk_XWBUCM', '6bf9eafb0b9cb4d511b73e6d75233f5cfdb3824d511559bb415b7742e5729243', 'command line', '2026-12-25 20:03:06.406435+00', '2026-12-25 20:03:20.329+00', NULL);
INSERT INTO indexloom.audit_events VALUES (1, '2026-12-25 20:03:06.38541+00', 'command line', 'key.create', 'viewer', 'bcc13bbb-029f-4fc8-9f98-d3c582b07fde', 'as viewer');
INSERT INTO indexloom.audit_events VALUES (2, '2026-12-25 20:03:06.406435+00', 'command line', 'key.create', 'editor', '59f1cc27-90d2-42c3-9fdb-fcb51db1ada5', 'as editor');
INSERT INTO indexloom.audit_events VALUES (3, '2026-12-25 20:03:06.421711+00', 'command line', 'key.create', 'admin', 'b5134d7a-08e1-4f38-b000-c27e4e4a3550', 'as admin');
INSERT INTO indexloom.audit_events VALUES (4, '2026-12-25 20:03:16.674956+00', 'admin@example.com', 'user.set_up', 'admin@example.com', '6f0663e1-8790-49a7-b245-5937f6198c27', 'as admin, by a link from command line');
INSERT INTO indexloom.audit_events VALUES (5, '2026-12-25 20:03:17.76993+00', 'key admin', 'invitation.create', 'viewer@example.com', NULL, 'as viewer');
INSERT INTO indexloom.audit_events VALUES (6, '2026-12-25 20:03:18.524414+00', 'key admin', 'connection.create', 'library', '50a3de22-05fb-4b04-a17e-486c15eefc36', 'postgres');
INSERT INTO indexloom.audit_events VALUES (7, '2026-12-25 20:03:18.615182+00', 'key admin', 'connection.create', 'search', '1e0c52c6-db39-4b9e-bc82-1696b99d1306', 'meilisearch');
INSERT INTO indexloom.audit_events VALUES (8, '2026-12-25 20:03:18.657294+00', 'key admin', 'connection.create', 'locked library', '684df4d6-6c33-495f-ac5b-b84abbaaf03d', 'postgres');
INSERT INTO indexloom.audit_events VALUES (9, '2026-12-25 20:03:18.695957+00', 'key admin', 'connection.create', 'meilisearch', 'a52938d0-881e-4b25-b59d-bcb20bd8715e', 'meilisearch');
INSERT INTO indexloom.audit_events VALUES (10, '2026-12-25 20:03:18.78644+00', 'key admin', 'connection.create', 'opensearch', '0f1b0b1e-7223-4f8b-a31d-b98f500b04e7', 'opensearch');
INSERT INTO indexloom.audit_events VALUES (11, '2026-12-25 20:03:18.824045+00', 'key admin', 'connection.create', 'typesense', '86b75d78-7f13-4a59-bdcb-2afb807fed3c', 'typesense');
INSERT INTO indexloom.audit_events VALUES (12, '2026-12-25 20:03:18.884503+00', 'key admin', 'connection.create', 'referenced', '8214e3fa-8837-4382-95cc-b93ecd42a3d9', 'meilisearch');
INSERT INTO indexloom.audit_events VALUES (13, '2026-12-25 20:03:18.95296+00', 'key admin', 'connection.create', 'out', 'e68233f6-ee11-47ef-a343-778a63d491d0', 'stdout');
INSERT INTO indexloom.audit_events VALUES (14, '2026-12-25 20:03:19.176553+00', 'key admin', 'webhook.create', 'on call', 'df36920c-6431-4b46-ae42-30067f1d0286', '127.0.0.1:39903');
INSERT INTO indexloom.audit_events VALUES (15, '2026-12-25 20:03:20.412442+00', 'key editor', 'pipeline.create', 'books', '1eaa4519-0ab1-492f-a6e2-1a885013b6df', 'version 1');
INSERT INTO indexloom.audit_events VALUES (16, '2026-12-25 20:03:22.762315+00', 'key editor', 'pipeline.save', 'books', '1eaa4519-0ab1-492f-a6e2-1a885013b6df', 'version 2');
INSERT INTO indexloom.audit_events VALUES (17, '2026-12-25 20:03:23.516214+00', 'key editor', 'schedule.create', 'books', '1b45a5a9-b853-4ec8-987d-1df7d9fd9889', 'verify at 0 3 29 2 * (UTC)');
INSERT INTO indexloom.audit_events VALUES (18, '2026-12-25 20:03:23.736652+00', 'key editor', 'pipeline.create', 'stops at a bad row', '903cab20-dbc9-4a65-a2ee-85d8d06ee70f', 'version 1');
INSERT INTO indexloom.audit_events VALUES (19, '2026-12-25 20:03:23.951162+00', 'key editor', 'run.start', 'stops at a bad row', '1', 'Full load #1');
INSERT INTO indexloom.audit_events VALUES (20, '2026-12-25 20:03:24.016783+00', 'key editor', 'run.start', 'books', '2', 'Full load #2');
INSERT INTO indexloom.audit_events VALUES (21, '2026-12-25 20:03:24.086971+00', 'key editor', 'pipeline.create', 'wrong password', '43c2fa8c-8c21-414f-9c24-e152d000f419', 'version 1');
INSERT INTO indexloom.audit_events VALUES (22, '2026-12-25 20:03:24.439005+00', 'key editor', 'pipeline.create', 'no engine', '32b1994b-91a7-4a48-8574-a8375f3a4114', 'version 1');
INSERT INTO indexloom.audit_events VALUES (23, '2026-12-25 20:03:24.503111+00', 'key editor', 'run.start', 'wrong password', '3', 'Full load #3');
INSERT INTO indexloom.audit_events VALUES (24, '2026-12-25 20:03:24.917266+00', 'key editor', 'run.start', 'no engine', '4', 'Full load #4');
INSERT INTO indexloom.audit_events VALUES (25, '2026-12-25 20:03:29.673863+00', 'key editor', 'run.start', 'books', '5', 'Verify #5');
INSERT INTO indexloom.audit_events VALUES (26, '2026-12-25 20:03:31.273931+00', 'key editor', 'run.start', 'books', '6', 'Live sync #6');
INSERT INTO indexloom.audit_events VALUES (27, '2026-12-25 20:03:35.663126+00', 'key editor', 'run.pause', 'books', '6', 'Live sync #6');
INSERT INTO indexloom.audit_events VALUES (28, '2026-12-25 20:03:36.750758+00', 'key editor', 'run.start', 'books', '7', 'Verify #7');
INSERT INTO indexloom.comparisons VALUES (7, 'search', 'rowdata-1', NULL, NULL, 'hash', NULL);
INSERT INTO indexloom.connections VALUES ('50a3de22-05fb-4b04-a17e-486c15eefc36', 'library', '{"type":"postgres","url":"postgres://postgres@127.0.0.1:29085/test_cf01695af8"}', '["url"]', 'v1.RnK0qpWBkJAhbahd.IraDF7dCxKgjFYpzYHid1A.pkwXs-nkS8YJakBAoXcS7hLLMlCtTBvrsCzZdK-Tp6DHayINAvJxIjiZINvT6UKwQqOuhy-YIUYu56IzOfC5l96X5cj2MUJYxxPgjxjWjeaJs7Pcww6pzXNp9RVNJmDhU71epY657ljuHY7Wvz7rYQ30NKjyFG05d5NJY6-p', '2026-12-25 20:03:18.524414+00', '2026-12-25 20:03:18.524414+00');
INSERT INTO indexloom.connections VALUES ('1e0c52c6-db39-4b9e-bc82-1696b99d1306', 'search', '{"type":"meilisearch","url":"http://127.0.0.1:22800"}', '["apiKey"]', 'v1.67lfNUl9vQz2mYY3.OsT1IEwuhx-zS-v_QRk8AA.jmDKfpCaz-8DbRT3tsSmCOFB_BVWb-6WsQMUmgDdR-cPdyobs8_ZVitpY027TFYJaooarbcMrkwNP4b7e1MrLu61swl0DRrfcSJqvjA', '2026-12-25 20:03:18.615182+00', '2026-12-25 20:03:18.615182+00');
INSERT INTO indexloom.connections VALUES ('684df4d6-6c33-495f-ac5b-b84abbaaf03d', 'locked library', '{"type":"postgres","url":"postgres://postgres@127.0.0.1:29085/test_cf01695af8"}', '["url"]', 'v1.YSN32LNunY2Zn3fL.Rc2-u0ldKnW4f183u97YoA.XisuzJ1WOGlOMTVpiXuh1eRNxr6-If9e9Va0dP466NAWVUp6y7WW_iAiKHrr1m6mZhuJARjNP88nVtjWkgSR_yXFMvrGWv0Lrwwl13WOeodKxw', '2026-12-25 20:03:18.657294+00', '2026-12-25 20:03:18.657294+00');
INSERT INTO indexloom.connections VALUES ('a52938d0-881e-4b25-b59d-bcb20bd8715e', 'meilisearch', '{"type":"meilisearch","url":"http://127.0.0.1:22800"}', '["apiKey"]', 'v1.NIkCfrlW5ZN3hkEF.0foAttYkIW8OVMx0UI_pXA.OZZi6qKZl_ApCgZmdjiJzqDzuKruoIETjUucBg', '2026-12-25 20:03:18.695957+00', '2026-12-25 20:03:18.695957+00');
INSERT INTO indexloom.connections VALUES ('0f1b0b1e-7223-4f8b-a31d-b98f500b04e7', 'opensearch', '{"type":"opensearch","url":"http://app@127.0.0.1:28042","username":"app"}', '["password","url"]', 'v1.jfmmmZdlIMx0WbpL.8tFfY9HwVkvIaQFOEpzXOQ.C3kUHyXVbuCtOdZoRS8PGBwDpv3dH7rpkzgyfABn47x2O68heiW_aUEHhWhajXRfoovAPqT78X2zE22QUn1sA0rUAqDkzNL0hLmxyE-zj2WKB699LOce', '2026-12-25 20:03:18.78644+00', '2026-12-25 20:03:18.78644+00');
INSERT INTO indexloom.connections VALUES ('86b75d78-7f13-4a59-bdcb-2afb807fed3c', 'typesense', '{"type":"typesense","hosts":["127.0.0.1:28042"]}', '["apiKey"]', 'v1.C6DQxuNwj4Zjmtee.zOkG8FqUiyNBbJAOUOhqyQ.Hj7UD9FPSOfFuv9kI4e8Cd8IXWDZeNWrojFu2Q', '2026-12-25 20:03:18.824045+00', '2026-12-25 20:03:18.824045+00');
INSERT INTO indexloom.connections VALUES ('8214e3fa-8837-4382-95cc-b93ecd42a3d9', 'referenced', '{"type":"meilisearch","url":"http://127.0.0.1:28042","apiKey":{"env":"SEARCH_KEY"}}', '[]', NULL, '2026-12-25 20:03:18.884503+00', '2026-12-25 20:03:18.884503+00');
INSERT INTO indexloom.connections VALUES ('e68233f6-ee11-47ef-a343-778a63d491d0', 'out', '{"type":"stdout"}', '[]', NULL, '2026-12-25 20:03:18.95296+00', '2026-12-25 20:03:18.95296+00');
INSERT INTO indexloom.drift VALUES (1, 5, 'search', 'books', 'stale', 'rowdata-1', '["rowdata-1"]', '[{"path":"title","source":"\"rowdata first, revised\"","indexed":"\"rowdata first\""}]');
INSERT INTO indexloom.firing_alerts VALUES ('df36920c-6431-4b46-ae42-30067f1d0286', '1eaa4519-0ab1-492f-a6e2-1a885013b6df', 'rejections', '2026-12-25 20:03:30.994567+00');
INSERT INTO indexloom.firing_alerts VALUES ('df36920c-6431-4b46-ae42-30067f1d0286', '1eaa4519-0ab1-492f-a6e2-1a885013b6df', 'drift', '2026-12-25 20:03:30.994567+00');
INSERT INTO indexloom.firing_alerts VALUES ('df36920c-6431-4b46-ae42-30067f1d0286', '32b1994b-91a7-4a48-8574-a8375f3a4114', 'failure', '2026-12-25 20:03:30.994567+00');
INSERT INTO indexloom.firing_alerts VALUES ('df36920c-6431-4b46-ae42-30067f1d0286', '903cab20-dbc9-4a65-a2ee-85d8d06ee70f', 'failure', '2026-12-25 20:03:30.994567+00');
INSERT INTO indexloom.firing_alerts VALUES ('df36920c-6431-4b46-ae42-30067f1d0286', '903cab20-dbc9-4a65-a2ee-85d8d06ee70f', 'rejections', '2026-12-25 20:03:30.994567+00');
INSERT INTO indexloom.firing_alerts VALUES ('df36920c-6431-4b46-ae42-30067f1d0286', '43c2fa8c-8c21-414f-9c24-e152d000f419', 'failure', '2026-12-25 20:03:30.994567+00');
INSERT INTO indexloom.generations VALUES (3, '1eaa4519-0ab1-492f-a6e2-1a885013b6df', 6, 2, 'search', 'http://127.0.0.1:22800', 'books_books', 'd1ba49be', 'books_books__loom_4a7b4b2bf4b3', 'current', '{"name":"books_books","destination":{"connection":"search","indexPrefix":"books","maxRetries":0},"entries":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}],"key":["code"]}],"mapping":{"primaryKey":"_id","settings":{"searchableAttributes":["title"]}},"encodings":[{"id":{"from":"key","maxBytes":511,"legal":"^[A-Za-z0-9_-]+$","attribute":"_id"},"nulls":"write","timeFormat":"iso","point":"object"}],"notes":["The primary key is \"_id\", that of the existing index."],"problems":[]}', NULL, '[["The publication indexloom_books was dropped or changed.","ewlZkyilfzOW"],["books was renamed, dropped or replaced, or its partitions changed.","diQiLhHTAaF5"],["The column books.code was renamed, dropped or given another type.","DEZwLgHblE/e"],["The column books.title was renamed, dropped or given another type.","pK07LQblILrK"],["The column books.pages was renamed, dropped or given another type.","jr9kxFFaTCQK"],["books was truncated or rewritten.","diQiLhHTAaF5"],["The primary key or the row security of books changed.","kJrLSw3FboVQ"],["The replica identity of books changed.","NRuAKP2XU4xu"],["books was taken out of the publication.","IqEiZvJuSfQM"]]', '{}', '2026-12-25 20:03:34.043019+00', '2026-12-25 20:03:35.341035+00', 'dfd65fc6e20e3406200e4bf056557f81bb7099dcb3b9be766ff8364a493a93e4', NULL, false);
INSERT INTO indexloom.generations VALUES (2, '903cab20-dbc9-4a65-a2ee-85d8d06ee70f', 1, 1, 'search', 'http://127.0.0.1:22800', 'stops_at_a_bad_row_books', '05d5358e', 'stops_at_a_bad_row_books__loom_6c71ab291733', 'loading', '{"name":"stops_at_a_bad_row_books","destination":{"connection":"search","indexPrefix":"stops at a bad row","maxRetries":0},"entries":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}],"key":["code"]}],"mapping":{"primaryKey":"_id","settings":{"searchableAttributes":["title"]}},"encodings":[{"id":{"from":"key","maxBytes":511,"legal":"^[A-Za-z0-9_-]+$","attribute":"_id"},"nulls":"write","timeFormat":"iso","point":"object"}],"notes":["The primary key is \"_id\", generated because the source key can hold characters that an id cannot."],"problems":[]}', NULL, NULL, '{}', '2026-12-25 20:03:27.01378+00', NULL, 'dfd65fc6e20e3406200e4bf056557f81bb7099dcb3b9be766ff8364a493a93e4', NULL, false);
INSERT INTO indexloom.index_owners VALUES ('http://127.0.0.1:22800', 'stops_at_a_bad_row_books', '903cab20-dbc9-4a65-a2ee-85d8d06ee70f', false, true);
INSERT INTO indexloom.index_owners VALUES ('http://127.0.0.1:22800', 'books_books', '1eaa4519-0ab1-492f-a6e2-1a885013b6df', true, true);
INSERT INTO indexloom.known_columns VALUES ('1eaa4519-0ab1-492f-a6e2-1a885013b6df', '[{"schema":"public","table":"books","columns":["code","title","pages"]}]');
INSERT INTO indexloom.links VALUES ('63e6fd4f-0771-44e1-b1e6-0c706df98efe', 'invitation', 'e91fefa82ca642906d2a55fc93a043c3026ab510431bcdfc1e69e3908222a8ab', 'viewer@example.com', 'viewer', 'key admin', '2026-12-25 20:03:17.76993+00', '2027-01-01 20:03:17.805+00');
INSERT INTO indexloom.migrations VALUES (1, '8b4664058fd2782e279e8f6df2817f235934178f7eeacd7a1c0b6147d1f986cb', 1798226944931);
INSERT INTO indexloom.migrations VALUES (2, '0a06f0ee3c3478a3aae7bd5b39f2bb4f5bf144eb8ef1bd38813aba9681762916', 1798227043054);
INSERT INTO indexloom.migrations VALUES (3, '61e8482cf1f62e92ec88acf28ddba73840ced96a1c64ad5571342696c61a18df', 1798227044365);
INSERT INTO indexloom.migrations VALUES (4, 'ac95f2ea07fccd29cab2540bd8fb8adaeb355e0cb43eb017f3b7b5d1fcac5786', 1798227147061);
INSERT INTO indexloom.migrations VALUES (5, '26d041685884cd978aabc47540df826022578e94f7d6e713eb64688bd0f1da43', 1798227460453);
INSERT INTO indexloom.migrations VALUES (6, 'e04c4f1fe294ad873c2725ffe0f7ec6ae21fd10cb711a0111d135177201bbb60', 1798228183443);
INSERT INTO indexloom.migrations VALUES (7, '4710ddf4cd0603b41b5a06c9bb07140805fbc8907e2cda195b83866af5bb6074', 1798228186504);
INSERT INTO indexloom.pending_keys VALUES (1, 1, 3, 'books', '["rowdata-2"]', '5inMvJN5p5KFYZQ1J9MPjzgm5SaRIgWQOnXn0XEBCqA=', NULL, '2026-12-25 20:03:36.309+00');
INSERT INTO indexloom.pending_keys VALUES (2, 2, 3, 'books', '["rowdata-1"]', 'aS8ZFKlvReLu9TIRUi+LNR/zHsVtBWEShQPzZNy/hVg=', NULL, '2026-12-25 20:03:36.309+00');
INSERT INTO indexloom.pipeline_versions VALUES ('1eaa4519-0ab1-492f-a6e2-1a885013b6df', 1, '{"name":"books","source":"library","destinations":[{"connection":"search","indexPrefix":"books","maxRetries":0}],"indexes":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}]}]}', '{"library":"50a3de22-05fb-4b04-a17e-486c15eefc36","search":"1e0c52c6-db39-4b9e-bc82-1696b99d1306"}', 'key editor', NULL, '2026-12-25 20:03:20.412442+00');
INSERT INTO indexloom.pipeline_versions VALUES ('1eaa4519-0ab1-492f-a6e2-1a885013b6df', 2, '{"name":"books","source":"library","onError":"skip","destinations":[{"connection":"search","indexPrefix":"books","maxRetries":0}],"indexes":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}]}]}', '{"library":"50a3de22-05fb-4b04-a17e-486c15eefc36","search":"1e0c52c6-db39-4b9e-bc82-1696b99d1306"}', 'key editor', NULL, '2026-12-25 20:03:22.762315+00');
INSERT INTO indexloom.pipeline_versions VALUES ('903cab20-dbc9-4a65-a2ee-85d8d06ee70f', 1, '{"name":"stops at a bad row","source":"library","destinations":[{"connection":"search","indexPrefix":"stops at a bad row","maxRetries":0}],"indexes":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}]}]}', '{"library":"50a3de22-05fb-4b04-a17e-486c15eefc36","search":"1e0c52c6-db39-4b9e-bc82-1696b99d1306"}', 'key editor', NULL, '2026-12-25 20:03:23.736652+00');
INSERT INTO indexloom.pipeline_versions VALUES ('43c2fa8c-8c21-414f-9c24-e152d000f419', 1, '{"name":"wrong password","source":"locked library","destinations":[{"connection":"out","indexPrefix":"wrong password","maxRetries":0}],"indexes":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}]}]}', '{"locked library":"684df4d6-6c33-495f-ac5b-b84abbaaf03d","out":"e68233f6-ee11-47ef-a343-778a63d491d0"}', 'key editor', NULL, '2026-12-25 20:03:24.086971+00');
INSERT INTO indexloom.pipeline_versions VALUES ('32b1994b-91a7-4a48-8574-a8375f3a4114', 1, '{"name":"no engine","source":"library","destinations":[{"connection":"meilisearch","indexPrefix":"no engine","maxRetries":0},{"connection":"opensearch","indexPrefix":"no engine","maxRetries":0},{"connection":"typesense","indexPrefix":"no engine","maxRetries":0}],"indexes":[{"name":"books","table":"books","fields":[{"name":"code","type":"keyword"},{"name":"title","type":"text","searchable":true},{"name":"pages","type":"integer"}]}]}', '{"library":"50a3de22-05fb-4b04-a17e-486c15eefc36","meilisearch":"a52938d0-881e-4b25-b59d-bcb20bd8715e","opensearch":"0f1b0b1e-7223-4f8b-a31d-b98f500b04e7","typesense":"86b75d78-7f13-4a59-bdcb-2afb807fed3c"}', 'key editor', NULL, '2026-12-25 20:03:24.439005+00');
INSERT INTO indexloom.pipelines VALUES ('1eaa4519-0ab1-492f-a6e2-1a885013b6df', 'books', 2, '2026-12-25 20:03:20.412442+00', '2026-12-25 20:03:22.762315+00');
INSERT INTO indexloom.pipelines VALUES ('903cab20-dbc9-4a65-a2ee-85d8d06ee70f', 'stops at a bad row', 1, '2026-12-25 20:03:23.736652+00', '2026-12-25 20:03:23.736652+00');
INSERT INTO indexloom.pipelines VALUES ('43c2fa8c-8c21-414f-9c24-e152d000f419', 'wrong password', 1, '2026-12-25 20:03:24.086971+00', '2026-12-25 20:03:24.086971+00');
INSERT INTO indexloom.pipelines VALUES ('32b1994b-91a7-4a48-8574-a8375f3a4114', 'no engine', 1, '2026-12-25 20:03:24.439005+00', '2026-12-25 20:03:24.439005+00');
INSERT INTO indexloom.ranges VALUES (2, 1, 2, 'books', NULL, NULL, '2ce2e324-f80b-4fb0-9f1e-2e1686b6434f', 1, false, 1, true, NULL, 1);
INSERT INTO indexloom.ranges VALUES (3, 6, 3, 'books', NULL, NULL, '2ce2e324-f80b-4fb0-9f1e-2e1686b6434f', 1, true, 1, true, '2026-12-25 20:03:49.250951+00', 1);
INSERT INTO indexloom.rejections VALUES (2, '903cab20-dbc9-4a65-a2ee-85d8d06ee70f', 1, 'search', 'books', '["rowdata-2"]', '5inMvJN5p5KFYZQ1J9MPjzgm5SaRIgWQOnXn0XEBCqA=', 'rowdata-2', 'cast_failed', '"pages" holds "rowdata many", which is not an integer.', 'pages', '{"_id":"rowdata-2","code":"rowdata-2","title":"rowdata second","pages":"rowdata many"}', false, '2026-12-25 20:03:28.469479+00', 2);
INSERT INTO indexloom.rejections VALUES (1, '1eaa4519-0ab1-492f-a6e2-1a885013b6df', 6, 'search', 'books', '["rowdata-2"]', '5inMvJN5p5KFYZQ1J9MPjzgm5SaRIgWQOnXn0XEBCqA=', 'rowdata-2', 'cast_failed', '"pages" holds "rowdata many", which is not an integer.', 'pages', '{"_id":"rowdata-2","code":"rowdata-2","title":"rowdata second, revised","pages":"rowdata many"}', false, '2026-12-25 20:03:34.529415+00', 3);
INSERT INTO indexloom.run_events VALUES (1, 1, '2026-12-25 20:03:23.951162+00', 'info', 'Queued.', 'queued');
INSERT INTO indexloom.run_events VALUES (2, 2, '2026-12-25 20:03:24.016783+00', 'info', 'Queued.', 'queued');
INSERT INTO indexloom.run_events VALUES (3, 3, '2026-12-25 20:03:24.503111+00', 'info', 'Queued.', 'queued');
INSERT INTO indexloom.run_events VALUES (4, 1, '2026-12-25 20:03:24.929378+00', 'info', 'Preparing.', 'preparing');
INSERT INTO indexloom.run_events VALUES (5, 2, '2026-12-25 20:03:25.015031+00', 'info', 'Preparing.', 'preparing');
INSERT INTO indexloom.run_events VALUES (6, 4, '2026-12-25 20:03:24.917266+00', 'info', 'Queued.', 'queued');
INSERT INTO indexloom.run_events VALUES (7, 3, '2026-12-25 20:03:25.777079+00', 'info', 'Preparing.', 'preparing');
INSERT INTO indexloom.run_events VALUES (8, 4, '2026-12-25 20:03:26.369392+00', 'error', '"opensearch" and "typesense" would both write no_engine_books on the same server.', NULL);
INSERT INTO indexloom.run_events VALUES (9, 3, '2026-12-25 20:03:26.816273+00', 'error', 'wrong_password_books in out: Postgres refused the user name or password: password authentication failed for user "postgres"', NULL);
INSERT INTO indexloom.run_events VALUES (10, 2, '2026-12-25 20:03:27.371648+00', 'info', 'books_books in search: The primary key is "_id", generated because the source key can hold characters that an id cannot.', NULL);
INSERT INTO indexloom.run_events VALUES (11, 2, '2026-12-25 20:03:27.407765+00', 'info', 'Loading.', 'loading');
INSERT INTO indexloom.run_events VALUES (12, 1, '2026-12-25 20:03:27.516948+00', 'info', 'stops_at_a_bad_row_books in search: The primary key is "_id", generated because the source key can hold characters that an id cannot.', NULL);
INSERT INTO indexloom.run_events VALUES (13, 1, '2026-12-25 20:03:27.735293+00', 'info', 'Loading.', 'loading');
INSERT INTO indexloom.run_events VALUES (14, 1, '2026-12-25 20:03:28.551707+00', 'error', 'stops_at_a_bad_row_books in search: Stopped by the error document_rejected.', NULL);
INSERT INTO indexloom.run_events VALUES (15, 2, '2026-12-25 20:03:28.592448+00', 'info', 'Waiting for the engine.', 'waiting');
INSERT INTO indexloom.run_events VALUES (16, 2, '2026-12-25 20:03:28.864951+00', 'info', 'Swapping.', 'swapping');
INSERT INTO indexloom.run_events VALUES (17, 2, '2026-12-25 20:03:29.39482+00', 'info', 'books_books in search now serves version 2.', NULL);
INSERT INTO indexloom.run_events VALUES (18, 5, '2026-12-25 20:03:29.673863+00', 'info', 'Queued.', 'queued');
INSERT INTO indexloom.run_events VALUES (19, 5, '2026-12-25 20:03:29.996831+00', 'info', 'Comparing the index with the source.', 'comparing');
INSERT INTO indexloom.run_events VALUES (20, 6, '2026-12-25 20:03:31.273931+00', 'info', 'Queued.', 'queued');
INSERT INTO indexloom.run_events VALUES (21, 6, '2026-12-25 20:03:32.680251+00', 'warning', 'max_slot_wal_keep_size is unset, so with no worker running the slot holds WAL until the disk is full.', NULL);
INSERT INTO indexloom.run_events VALUES (22, 6, '2026-12-25 20:03:33.61127+00', 'info', 'Preparing.', 'preparing');
INSERT INTO indexloom.run_events VALUES (23, 6, '2026-12-25 20:03:34.230236+00', 'info', 'books_books in search: The primary key is "_id", that of the existing index.', NULL);
INSERT INTO indexloom.run_events VALUES (24, 6, '2026-12-25 20:03:34.235117+00', 'info', 'Loading.', 'loading');
INSERT INTO indexloom.run_events VALUES (25, 6, '2026-12-25 20:03:34.773156+00', 'info', 'Waiting for the engine.', 'waiting');
INSERT INTO indexloom.run_events VALUES (26, 6, '2026-12-25 20:03:35.042707+00', 'info', 'Swapping.', 'swapping');
INSERT INTO indexloom.run_events VALUES (27, 6, '2026-12-25 20:03:35.403655+00', 'info', 'books_books in search now serves version 2.', NULL);
INSERT INTO indexloom.run_events VALUES (28, 6, '2026-12-25 20:03:35.483342+00', 'info', 'Following changes.', 'following');
INSERT INTO indexloom.run_events VALUES (29, 7, '2026-12-25 20:03:36.750758+00', 'info', 'Queued.', 'queued');
INSERT INTO indexloom.run_targets VALUES (3, 3, 'out', 'books', 'wrong_password_books', 'failed', 'preparing', '{"code":"source_authentication","message":"Postgres refused the user name or password: password authentication failed for user \"postgres\"","remedy":"Correct the connection''s user and password."}', true, NULL, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO indexloom.run_targets VALUES (1, 1, 'search', 'books', 'stops_at_a_bad_row_books', 'failed', 'loading', '{"code":"document_rejected","message":"The document with the key rowdata-2 of books was rejected: \"pages\" holds \"rowdata many\", which is not an integer.","remedy":"Correct the row or the mapping, or set onError to skip, which lists such documents and carries on."}', true, 2, 2, 1, 1, 0, 160, 165, 434, 0, 0, 0);
INSERT INTO indexloom.run_targets VALUES (2, 2, 'search', 'books', 'books_books', 'succeeded', 'swapping', NULL, true, 2, 2, 1, 1, 0, 160, 78, 544, 0, 0, 0);
INSERT INTO indexloom.run_targets VALUES (4, 5, 'search', 'books', 'books_books', 'succeeded', 'comparing', NULL, true, 2, 2, 0, 1, 0, 0, 9, 0, 0, 1, 0);
INSERT INTO indexloom.run_targets VALUES (5, 6, 'search', 'books', 'books_books', 'running', 'following', NULL, true, 2, 2, 1, 1, 0, 178, 21, 236, 0, 0, 0);
INSERT INTO indexloom.runs VALUES (4, '32b1994b-91a7-4a48-8574-a8375f3a4114', 1, 'full', '{}', 'failed', 'queued', NULL, false, '2ce2e324-f80b-4fb0-9f1e-2e1686b6434f', 1, 'manual', 'key editor', '{"code":"invalid_pipeline","message":"\"opensearch\" and \"typesense\" would both write no_engine_books on the same server.","remedy":"Remove one, or give it another indexPrefix."}', '2026-12-25 20:03:24.917266+00', '2026-12-25 20:03:25.583632+00', '2026-12-25 20:03:26.428258+00');
INSERT INTO indexloom.runs VALUES (3, '43c2fa8c-8c21-414f-9c24-e152d000f419', 1, 'full', '{}', 'failed', 'preparing', NULL, false, '2ce2e324-f80b-4fb0-9f1e-2e1686b6434f', 1, 'manual', 'key editor', '{"code":"source_authentication","message":"Postgres refused the user name or password: password authentication failed for user \"postgres\"","remedy":"Correct the connection''s user and password."}', '2026-12-25 20:03:24.503111+00', '2026-12-25 20:03:25.048562+00', '2026-12-25 20:03:26.845416+00');
INSERT INTO indexloom.runs VALUES (1, '903cab20-dbc9-4a65-a2ee-85d8d06ee70f', 1, 'full', '{}', 'failed', 'loading', NULL, false, '2ce2e324-f80b-4fb0-9f1e-2e1686b6434f', 1, 'manual', 'key editor', '{"code":"document_rejected","message":"The document with the key rowdata-2 of books was rejected: \"pages\" holds \"rowdata many\", which is not an integer.","remedy":"Correct the row or the mapping, or set onError to skip, which lists such documents and carries on."}', '2026-12-25 20:03:23.951162+00', '2026-12-25 20:03:24.148913+00', '2026-12-25 20:03:28.621909+00');
INSERT INTO indexloom.runs VALUES (2, '1eaa4519-0ab1-492f-a6e2-1a885013b6df', 2, 'full', '{}', 'rejections', 'swapping', NULL, false, '2ce2e324-f80b-4fb0-9f1e-2e1686b6434f', 1, 'manual', 'key editor', NULL, '2026-12-25 20:03:24.016783+00', '2026-12-25 20:03:24.247124+00', '2026-12-25 20:03:29.459101+00');
INSERT INTO indexloom.runs VALUES (5, '1eaa4519-0ab1-492f-a6e2-1a885013b6df', 2, 'verify', '{}', 'drift', 'comparing', NULL, false, '2ce2e324-f80b-4fb0-9f1e-2e1686b6434f', 1, 'manual', 'key editor', NULL, '2026-12-25 20:03:29.673863+00', '2026-12-25 20:03:29.773394+00', '2026-12-25 20:03:30.744021+00');
INSERT INTO indexloom.runs VALUES (6, '1eaa4519-0ab1-492f-a6e2-1a885013b6df', 2, 'live', '{}', 'paused', 'following', 'pause', false, '2ce2e324-f80b-4fb0-9f1e-2e1686b6434f', 1, 'manual', 'key editor', NULL, '2026-12-25 20:03:31.273931+00', '2026-12-25 20:03:31.805418+00', NULL);
INSERT INTO indexloom.runs VALUES (7, '1eaa4519-0ab1-492f-a6e2-1a885013b6df', 2, 'verify', '{}', 'queued', 'queued', NULL, false, NULL, 0, 'manual', 'key editor', NULL, '2026-12-25 20:03:36.750758+00', NULL, NULL);
INSERT INTO indexloom.samples VALUES (1, 1, '903cab20-dbc9-4a65-a2ee-85d8d06ee70f', '2026-12-25 20:03:24.688938+00', 0, NULL, NULL, NULL);
INSERT INTO indexloom.samples VALUES (2, 2, '1eaa4519-0ab1-492f-a6e2-1a885013b6df', '2026-12-25 20:03:24.820418+00', 0, NULL, NULL, NULL);
INSERT INTO indexloom.samples VALUES (3, 3, '43c2fa8c-8c21-414f-9c24-e152d000f419', '2026-12-25 20:03:25.407951+00', 0, NULL, NULL, NULL);
INSERT INTO indexloom.samples VALUES (4, 3, '43c2fa8c-8c21-414f-9c24-e152d000f419', '2026-12-25 20:03:26.834297+00', 0, NULL, NULL, NULL);
INSERT INTO indexloom.samples VALUES (5, 1, '903cab20-dbc9-4a65-a2ee-85d8d06ee70f', '2026-12-25 20:03:27.731318+00', 0, NULL, NULL, NULL);
INSERT INTO indexloom.samples VALUES (6, 2, '1eaa4519-0ab1-492f-a6e2-1a885013b6df', '2026-12-25 20:03:27.96708+00', 0, NULL, NULL, NULL);
INSERT INTO indexloom.samples VALUES (7, 1, '903cab20-dbc9-4a65-a2ee-85d8d06ee70f', '2026-12-25 20:03:28.568775+00', 1, NULL, NULL, NULL);
INSERT INTO indexloom.samples VALUES (8, 2, '1eaa4519-0ab1-492f-a6e2-1a885013b6df', '2026-12-25 20:03:29.413483+00', 1, NULL, NULL, NULL);
INSERT INTO indexloom.samples VALUES (9, 5, '1eaa4519-0ab1-492f-a6e2-1a885013b6df', '2026-12-25 20:03:29.955813+00', 0, NULL, NULL, NULL);
INSERT INTO indexloom.samples VALUES (10, 5, '1eaa4519-0ab1-492f-a6e2-1a885013b6df', '2026-12-25 20:03:30.700362+00', 0, NULL, NULL, NULL);
INSERT INTO indexloom.samples VALUES (11, 6, '1eaa4519-0ab1-492f-a6e2-1a885013b6df', '2026-12-25 20:03:33.177427+00', 0, 0, 0, NULL);
INSERT INTO indexloom.samples VALUES (12, 6, '1eaa4519-0ab1-492f-a6e2-1a885013b6df', '2026-12-25 20:03:36.401238+00', 1, 0, 0, 31872);
INSERT INTO indexloom.schedules VALUES ('1b45a5a9-b853-4ec8-987d-1df7d9fd9889', '1eaa4519-0ab1-492f-a6e2-1a885013b6df', 'verify', '0 3 29 2 *', 'UTC', true, '2028-02-29 03:00:00+00', NULL, '2026-12-25 20:03:23.516214+00', NULL);
INSERT INTO indexloom.sessions VALUES ('9cf10db0-e08b-4aa3-a50c-4fdf8d4641cb', '6f0663e1-8790-49a7-b245-5937f6198c27', 'VTLGVCe1gOanapk2Rw8lJkeJO5nh1lY7', '', '', '2027-01-08 20:03:17.45+00', '2026-12-25 20:03:17.45+00', '2026-12-25 20:03:17.45+00');
INSERT INTO indexloom.sign_in_attempts VALUES ('overall', 1, '2026-12-25 20:04:17.950317+00');
INSERT INTO indexloom.sign_in_attempts VALUES ('ba278321d08c10713ee4f0826eb57f4d1610b325a6c3c32a118296871cd4e79d', 1, '2026-12-25 20:18:17.952379+00');
INSERT INTO indexloom.streams VALUES ('1eaa4519-0ab1-492f-a6e2-1a885013b6df', '50a3de22-05fb-4b04-a17e-486c15eefc36', 'indexloom_1eaa45190ab1492fa6e21a885013b6df', 'indexloom_books');
INSERT INTO indexloom.users VALUES ('6f0663e1-8790-49a7-b245-5937f6198c27', 'admin@example.com', 'admin@example.com', false, NULL, 'admin', '2026-12-25 20:03:16.674956+00', '2026-12-25 20:03:16.674956+00');
INSERT INTO indexloom.webhooks VALUES ('df36920c-6431-4b46-ae42-30067f1d0286', 'on call', '127.0.0.1:39903', 'v1.pt2iPDhQRm2hTRI6.R203XC8w12r63r8jFFsGYw.dM81PyxKphrX3tl8cPKtc1hD28gjd2Gxa6ozEP3jcKysyV7ALNU6L2SBtg', 'v1.xADY2pbOXdoc4xvW.WBhcdNJKwUcvbWERAVFx7Q.zsF3JvQInaR-LjI3_sk3fF6Xm4gVB6cFo3Mnp_TpmIkoeNVeVEdn-2Ko9ZwGL54ZcW0', '["failure","rejections","drift","lag","wal"]', 60, 1024, true, '2026-12-25 20:03:19.176553+00');
INSERT INTO indexloom.workers VALUES ('2ce2e324-f80b-4fb0-9f1e-2e1686b6434f', 'worker.example.com', 1685, false, 'pool-51099fe5d8d9300a5d', 131923968, '2026-12-25 20:03:15.796853+00', '2026-12-25 20:03:35.910023+00');
INSERT INTO indexloom_queue._private_jobs OVERRIDING SYSTEM VALUE VALUES (16, NULL, 2, '{"runId" : 6}', 0, '2026-12-25 20:03:34.236106+00', 0, 1, NULL, '2026-12-25 20:03:34.236106+00', '2026-12-25 20:03:34.236106+00', 'ranges:6', NULL, NULL, 0, '{"batch": true, "run:6": true}', DEFAULT);
INSERT INTO indexloom_queue._private_jobs OVERRIDING SYSTEM VALUE VALUES (9, NULL, 3, '{"deliveryId" : 1}', 0, '2026-12-25 20:03:41.759544+00', 2, 25, '127.0.0.1:39903 answered with status 500.', '2026-12-25 20:03:30.994567+00', '2026-12-25 20:03:30.994567+00', NULL, NULL, NULL, 0, NULL, DEFAULT);
INSERT INTO indexloom_queue._private_jobs OVERRIDING SYSTEM VALUE VALUES (10, NULL, 3, '{"deliveryId" : 2}', 0, '2026-12-25 20:03:41.925133+00', 2, 25, '127.0.0.1:39903 answered with status 500.', '2026-12-25 20:03:30.994567+00', '2026-12-25 20:03:30.994567+00', NULL, NULL, NULL, 0, NULL, DEFAULT);
INSERT INTO indexloom_queue._private_jobs OVERRIDING SYSTEM VALUE VALUES (11, NULL, 3, '{"deliveryId" : 3}', 0, '2026-12-25 20:03:42.08171+00', 2, 25, '127.0.0.1:39903 answered with status 500.', '2026-12-25 20:03:30.994567+00', '2026-12-25 20:03:30.994567+00', NULL, NULL, NULL, 0, NULL, DEFAULT);
INSERT INTO indexloom_queue._private_jobs OVERRIDING SYSTEM VALUE VALUES (13, NULL, 3, '{"deliveryId" : 5}', 0, '2026-12-25 20:03:42.183792+00', 2, 25, '127.0.0.1:39903 answered with status 500.', '2026-12-25 20:03:30.994567+00', '2026-12-25 20:03:30.994567+00', NULL, NULL, NULL, 0, NULL, DEFAULT);
INSERT INTO indexloom_queue._private_jobs OVERRIDING SYSTEM VALUE VALUES (12, NULL, 3, '{"deliveryId" : 4}', 0, '2026-12-25 20:03:42.296892+00', 2, 25, '127.0.0.1:39903 answered with status 500.', '2026-12-25 20:03:30.994567+00', '2026-12-25 20:03:30.994567+00', NULL, NULL, NULL, 0, NULL, DEFAULT);
INSERT INTO indexloom_queue._private_jobs OVERRIDING SYSTEM VALUE VALUES (14, NULL, 3, '{"deliveryId" : 6}', 0, '2026-12-25 20:03:42.367323+00', 2, 25, '127.0.0.1:39903 answered with status 500.', '2026-12-25 20:03:30.994567+00', '2026-12-25 20:03:30.994567+00', NULL, NULL, NULL, 0, NULL, DEFAULT);
INSERT INTO indexloom_queue._private_jobs OVERRIDING SYSTEM VALUE VALUES (17, NULL, 1, '{"runId" : 7}', 0, '2026-12-25 20:03:36.750758+00', 0, 1, NULL, '2026-12-25 20:03:36.750758+00', '2026-12-25 20:03:36.750758+00', 'run:7', NULL, NULL, 0, '{"batch": true}', DEFAULT);
INSERT INTO indexloom_queue._private_tasks OVERRIDING SYSTEM VALUE VALUES (1, 'run');
INSERT INTO indexloom_queue._private_tasks OVERRIDING SYSTEM VALUE VALUES (2, 'ranges');
INSERT INTO indexloom_queue._private_tasks OVERRIDING SYSTEM VALUE VALUES (3, 'deliver_alert');
INSERT INTO indexloom_queue.migrations VALUES (1, '2026-12-25 20:03:06.097608+00', true);
INSERT INTO indexloom_queue.migrations VALUES (2, '2026-12-25 20:03:06.13971+00', false);
INSERT INTO indexloom_queue.migrations VALUES (3, '2026-12-25 20:03:06.180124+00', true);
INSERT INTO indexloom_queue.migrations VALUES (4, '2026-12-25 20:03:06.196271+00', false);
INSERT INTO indexloom_queue.migrations VALUES (5, '2026-12-25 20:03:06.209286+00', false);
INSERT INTO indexloom_queue.migrations VALUES (6, '2026-12-25 20:03:06.221115+00', false);
INSERT INTO indexloom_queue.migrations VALUES (7, '2026-12-25 20:03:06.224925+00', false);
INSERT INTO indexloom_queue.migrations VALUES (8, '2026-12-25 20:03:06.231085+00', false);
INSERT INTO indexloom_queue.migrations VALUES (9, '2026-12-25 20:03:06.24195+00', false);
INSERT INTO indexloom_queue.migrations VALUES (10, '2026-12-25 20:03:06.262666+00', false);
INSERT INTO indexloom_queue.migrations VALUES (11, '2026-12-25 20:03:06.26614+00', true);
INSERT INTO indexloom_queue.migrations VALUES (12, '2026-12-25 20:03:06.312428+00', false);
INSERT INTO indexloom_queue.migrations VALUES (13, '2026-12-25 20:03:06.319146+00', true);
INSERT INTO indexloom_queue.migrations VALUES (14, '2026-12-25 20:03:06.323582+00', true);
INSERT INTO indexloom_queue.migrations VALUES (15, '2026-12-25 20:03:06.336052+00', false);
INSERT INTO indexloom_queue.migrations VALUES (16, '2026-12-25 20:03:06.341689+00', true);
INSERT INTO indexloom_queue.migrations VALUES (17, '2026-12-25 20:03:06.354442+00', false);
INSERT INTO indexloom_queue.migrations VALUES (18, '2026-12-25 20:03:06.367228+00', false);
INSERT INTO indexloom_queue.migrations VALUES (19, '2026-12-25 20:03:06.376771+00', true);
SELECT pg_catalog.setval('indexloom.alert_deliveries_id_seq', 6, true);
SELECT pg_catalog.setval('indexloom.audit_events_id_seq', 28, true);
SELECT pg_catalog.setval('indexloom.drift_id_seq', 1, true);
SELECT pg_catalog.setval('indexloom.generations_id_seq', 3, true);
SELECT pg_catalog.setval('indexloom.migrations_id_seq', 7, true);
SELECT pg_catalog.setval('indexloom.pending_keys_position_seq', 2, true);
SELECT pg_catalog.setval('indexloom.pending_keys_revision_seq', 2, true);
SELECT pg_catalog.setval('indexloom.ranges_id_seq', 3, true);
SELECT pg_catalog.setval('indexloom.rejections_id_seq', 3, true);
SELECT pg_catalog.setval('indexloom.run_events_id_seq', 29, true);
SELECT pg_catalog.setval('indexloom.run_targets_id_seq', 6, true);
SELECT pg_catalog.setval('indexloom.runs_id_seq', 7, true);
SELECT pg_catalog.setval('indexloom.samples_id_seq', 12, true);
SELECT pg_catalog.setval('indexloom_queue.job_queues_id_seq', 1, false);
SELECT pg_catalog.setval('indexloom_queue.jobs_id_seq1', 17, true);
SELECT pg_catalog.setval('indexloom_queue.tasks_id_seq', 20, true);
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
    ADD CONSTRAINT pending_keys_pkey PRIMARY KEY ("position");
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
CREATE INDEX pending_keys_generation_id_position_index ON indexloom.pending_keys USING btree (generation_id, "position");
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
