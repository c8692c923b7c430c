CREATE TABLE "indexloom"."accounts" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"user_id" uuid NOT NULL,
	"account_id" text NOT NULL,
	"provider_id" text NOT NULL,
	"password" text,
	"access_token" text,
	"refresh_token" text,
	"id_token" text,
	"scope" text,
	"access_token_expires_at" timestamp with time zone,
	"refresh_token_expires_at" timestamp with time zone,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "indexloom"."api_keys" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"name" text NOT NULL,
	"role" text NOT NULL,
	"prefix" text NOT NULL,
	"token_hash" text NOT NULL,
	"created_by" text NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"last_used_at" timestamp with time zone,
	"expires_at" timestamp with time zone,
	CONSTRAINT "api_keys_name_unique" UNIQUE("name"),
	CONSTRAINT "api_keys_tokenHash_unique" UNIQUE("token_hash")
);
--> statement-breakpoint
CREATE TABLE "indexloom"."links" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"kind" text NOT NULL,
	"token_hash" text NOT NULL,
	"email" text,
	"role" text NOT NULL,
	"created_by" text NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"expires_at" timestamp with time zone NOT NULL,
	CONSTRAINT "links_tokenHash_unique" UNIQUE("token_hash")
);
--> statement-breakpoint
CREATE TABLE "indexloom"."sessions" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"user_id" uuid NOT NULL,
	"token" text NOT NULL,
	"ip_address" text,
	"user_agent" text,
	"expires_at" timestamp with time zone NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "sessions_token_unique" UNIQUE("token")
);
--> statement-breakpoint
CREATE TABLE "indexloom"."sign_in_attempts" (
	"scope" text PRIMARY KEY NOT NULL,
	"count" integer NOT NULL,
	"reset_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "indexloom"."users" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"name" text NOT NULL,
	"email" text NOT NULL,
	"email_verified" boolean DEFAULT false NOT NULL,
	"image" text,
	"role" text NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "users_email_unique" UNIQUE("email")
);
--> statement-breakpoint
CREATE TABLE "indexloom"."audit_events" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"at" timestamp with time zone DEFAULT now() NOT NULL,
	"actor" text NOT NULL,
	"action" text NOT NULL,
	"subject" text NOT NULL,
	"subject_id" text,
	"detail" text
);
--> statement-breakpoint
CREATE TABLE "indexloom"."connections" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"name" text NOT NULL,
	"settings" json NOT NULL,
	"secret_keys" json NOT NULL,
	"sealed_secrets" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "connections_name_unique" UNIQUE("name")
);
--> statement-breakpoint
CREATE TABLE "indexloom"."generations" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"pipeline_id" uuid NOT NULL,
	"run_id" bigint NOT NULL,
	"version" integer NOT NULL,
	"destination" text NOT NULL,
	"address" text NOT NULL,
	"index_name" text NOT NULL,
	"token" text NOT NULL,
	"staging_name" text,
	"state" text NOT NULL,
	"sweep" boolean DEFAULT false NOT NULL,
	"plan" json NOT NULL,
	"signature" text NOT NULL,
	"unsure_until" timestamp with time zone,
	"rebuild_reason" text,
	"fingerprint" text,
	"cursors" json,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"current_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "indexloom"."index_owners" (
	"address" text NOT NULL,
	"index_name" text NOT NULL,
	"pipeline_id" uuid NOT NULL,
	"written" boolean DEFAULT false NOT NULL,
	"mapped" boolean DEFAULT true NOT NULL,
	CONSTRAINT "index_owners_address_index_name_pk" PRIMARY KEY("address","index_name")
);
--> statement-breakpoint
CREATE TABLE "indexloom"."pending_keys" (
	"revision" bigserial NOT NULL,
	"position" bigserial NOT NULL,
	"generation_id" bigint NOT NULL,
	"entry" text NOT NULL,
	"key" text NOT NULL,
	"key_hash" text NOT NULL,
	"repeat_at" timestamp with time zone,
	"changed_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "pending_keys_generation_id_position_pk" PRIMARY KEY("generation_id","position"),
	CONSTRAINT "pending_keys_generationId_entry_keyHash_unique" UNIQUE("generation_id","entry","key_hash")
);
--> statement-breakpoint
CREATE TABLE "indexloom"."ranges" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"run_id" bigint NOT NULL,
	"generation_id" bigint NOT NULL,
	"entry" text NOT NULL,
	"after" text,
	"up_to" text,
	"shared" boolean NOT NULL,
	"worker_id" text,
	"leased_until" timestamp with time zone,
	"attempt" integer DEFAULT 0 NOT NULL,
	"done" boolean DEFAULT false NOT NULL,
	"written" bigint DEFAULT 0 NOT NULL,
	"rejected" bigint DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE TABLE "indexloom"."streams" (
	"pipeline_id" uuid PRIMARY KEY NOT NULL,
	"source_id" text NOT NULL,
	"slot" text NOT NULL,
	"publication" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "indexloom"."known_columns" (
	"pipeline_id" uuid PRIMARY KEY NOT NULL,
	"tables" json NOT NULL
);
--> statement-breakpoint
CREATE TABLE "indexloom"."alert_deliveries" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"webhook_id" uuid NOT NULL,
	"subject" text NOT NULL,
	"summary" text NOT NULL,
	"body" text NOT NULL,
	"status" text DEFAULT 'pending' NOT NULL,
	"attempts" integer DEFAULT 0 NOT NULL,
	"error" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "indexloom"."firing_alerts" (
	"webhook_id" uuid NOT NULL,
	"pipeline_id" uuid NOT NULL,
	"kind" text NOT NULL,
	"since" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "firing_alerts_webhook_id_pipeline_id_kind_pk" PRIMARY KEY("webhook_id","pipeline_id","kind")
);
--> statement-breakpoint
CREATE TABLE "indexloom"."schedules" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"pipeline_id" uuid NOT NULL,
	"mode" text NOT NULL,
	"cron" text NOT NULL,
	"time_zone" text NOT NULL,
	"enabled" boolean NOT NULL,
	"next_at" timestamp with time zone NOT NULL,
	"last_tick_at" timestamp with time zone,
	"skip_reason" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "indexloom"."webhooks" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"name" text NOT NULL,
	"host" text NOT NULL,
	"sealed_url" text NOT NULL,
	"sealed_secret" text NOT NULL,
	"kinds" json NOT NULL,
	"lag_seconds" integer NOT NULL,
	"wal_megabytes" integer NOT NULL,
	"enabled" boolean NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "webhooks_name_unique" UNIQUE("name")
);
--> statement-breakpoint
CREATE TABLE "indexloom"."pipeline_versions" (
	"pipeline_id" uuid NOT NULL,
	"version" integer NOT NULL,
	"definition" json NOT NULL,
	"connection_ids" json NOT NULL,
	"author" text NOT NULL,
	"note" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "pipeline_versions_pipeline_id_version_pk" PRIMARY KEY("pipeline_id","version")
);
--> statement-breakpoint
CREATE TABLE "indexloom"."pipelines" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"name" text NOT NULL,
	"version" integer NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "pipelines_name_unique" UNIQUE("name")
);
--> statement-breakpoint
CREATE TABLE "indexloom"."comparisons" (
	"run_id" bigint NOT NULL,
	"scope" text NOT NULL,
	"document_id" text NOT NULL,
	"entry" text,
	"key" text,
	"indexed_hash" text,
	"source_hash" text,
	CONSTRAINT "comparisons_run_id_scope_document_id_pk" PRIMARY KEY("run_id","scope","document_id")
);
--> statement-breakpoint
CREATE TABLE "indexloom"."drift" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"run_id" bigint NOT NULL,
	"destination" text NOT NULL,
	"entry" text NOT NULL,
	"kind" text NOT NULL,
	"document_id" text NOT NULL,
	"key" text,
	"differences" json NOT NULL
);
--> statement-breakpoint
CREATE TABLE "indexloom"."rejections" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"pipeline_id" uuid NOT NULL,
	"run_id" bigint NOT NULL,
	"generation_id" bigint NOT NULL,
	"destination" text NOT NULL,
	"entry" text NOT NULL,
	"key" text NOT NULL,
	"key_hash" text NOT NULL,
	"document_id" text NOT NULL,
	"code" text NOT NULL,
	"reason" text NOT NULL,
	"field" text,
	"document" text,
	"earlier_version_stays" boolean NOT NULL,
	"at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "rejections_pipelineId_destination_entry_keyHash_unique" UNIQUE("pipeline_id","destination","entry","key_hash")
);
--> statement-breakpoint
CREATE TABLE "indexloom"."run_events" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"run_id" bigint NOT NULL,
	"at" timestamp with time zone DEFAULT now() NOT NULL,
	"level" text NOT NULL,
	"message" text NOT NULL,
	"phase" text
);
--> statement-breakpoint
CREATE TABLE "indexloom"."run_targets" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"run_id" bigint NOT NULL,
	"destination" text NOT NULL,
	"entry" text NOT NULL,
	"index_name" text NOT NULL,
	"status" text DEFAULT 'running' NOT NULL,
	"phase" text DEFAULT 'preparing' NOT NULL,
	"error" json,
	"confirmed" boolean DEFAULT true NOT NULL,
	"expected" bigint,
	"read" bigint DEFAULT 0 NOT NULL,
	"written" bigint DEFAULT 0 NOT NULL,
	"rejected" bigint DEFAULT 0 NOT NULL,
	"deleted" bigint DEFAULT 0 NOT NULL,
	"bytes" bigint DEFAULT 0 NOT NULL,
	"source_ms" bigint DEFAULT 0 NOT NULL,
	"engine_ms" bigint DEFAULT 0 NOT NULL,
	"missing" bigint DEFAULT 0 NOT NULL,
	"stale" bigint DEFAULT 0 NOT NULL,
	"extra" bigint DEFAULT 0 NOT NULL,
	CONSTRAINT "run_targets_runId_destination_entry_unique" UNIQUE("run_id","destination","entry")
);
--> statement-breakpoint
CREATE TABLE "indexloom"."runs" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"pipeline_id" uuid NOT NULL,
	"version" integer NOT NULL,
	"mode" text NOT NULL,
	"options" json DEFAULT '{}'::json NOT NULL,
	"status" text DEFAULT 'queued' NOT NULL,
	"phase" text DEFAULT 'queued' NOT NULL,
	"request" text,
	"foreground" boolean DEFAULT false NOT NULL,
	"worker_id" text,
	"attempt" integer DEFAULT 0 NOT NULL,
	"trigger" text NOT NULL,
	"started_by" text NOT NULL,
	"error" json,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"started_at" timestamp with time zone,
	"finished_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "indexloom"."samples" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"run_id" bigint NOT NULL,
	"pipeline_id" uuid NOT NULL,
	"at" timestamp with time zone DEFAULT now() NOT NULL,
	"documents" bigint DEFAULT 0 NOT NULL,
	"lag_ms" bigint,
	"backlog" bigint,
	"retained_wal_bytes" bigint
);
--> statement-breakpoint
CREATE TABLE "indexloom"."workers" (
	"id" text PRIMARY KEY NOT NULL,
	"host" text NOT NULL,
	"pid" integer NOT NULL,
	"foreground" boolean NOT NULL,
	"pool_id" text,
	"memory_bytes" bigint DEFAULT 0 NOT NULL,
	"started_at" timestamp with time zone DEFAULT now() NOT NULL,
	"heartbeat_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
ALTER TABLE "indexloom"."accounts" ADD CONSTRAINT "accounts_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "indexloom"."users"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "indexloom"."sessions" ADD CONSTRAINT "sessions_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "indexloom"."users"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD CONSTRAINT "generations_pipeline_id_pipelines_id_fk" FOREIGN KEY ("pipeline_id") REFERENCES "indexloom"."pipelines"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "indexloom"."index_owners" ADD CONSTRAINT "index_owners_pipeline_id_pipelines_id_fk" FOREIGN KEY ("pipeline_id") REFERENCES "indexloom"."pipelines"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "indexloom"."pending_keys" ADD CONSTRAINT "pending_keys_generation_id_generations_id_fk" FOREIGN KEY ("generation_id") REFERENCES "indexloom"."generations"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "indexloom"."ranges" ADD CONSTRAINT "ranges_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "indexloom"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "indexloom"."ranges" ADD CONSTRAINT "ranges_generation_id_generations_id_fk" FOREIGN KEY ("generation_id") REFERENCES "indexloom"."generations"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "indexloom"."streams" ADD CONSTRAINT "streams_pipeline_id_pipelines_id_fk" FOREIGN KEY ("pipeline_id") REFERENCES "indexloom"."pipelines"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "indexloom"."known_columns" ADD CONSTRAINT "known_columns_pipeline_id_pipelines_id_fk" FOREIGN KEY ("pipeline_id") REFERENCES "indexloom"."pipelines"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "indexloom"."alert_deliveries" ADD CONSTRAINT "alert_deliveries_webhook_id_webhooks_id_fk" FOREIGN KEY ("webhook_id") REFERENCES "indexloom"."webhooks"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "indexloom"."firing_alerts" ADD CONSTRAINT "firing_alerts_webhook_id_webhooks_id_fk" FOREIGN KEY ("webhook_id") REFERENCES "indexloom"."webhooks"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "indexloom"."firing_alerts" ADD CONSTRAINT "firing_alerts_pipeline_id_pipelines_id_fk" FOREIGN KEY ("pipeline_id") REFERENCES "indexloom"."pipelines"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "indexloom"."schedules" ADD CONSTRAINT "schedules_pipeline_id_pipelines_id_fk" FOREIGN KEY ("pipeline_id") REFERENCES "indexloom"."pipelines"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "indexloom"."pipeline_versions" ADD CONSTRAINT "pipeline_versions_pipeline_id_pipelines_id_fk" FOREIGN KEY ("pipeline_id") REFERENCES "indexloom"."pipelines"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "indexloom"."comparisons" ADD CONSTRAINT "comparisons_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "indexloom"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "indexloom"."drift" ADD CONSTRAINT "drift_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "indexloom"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "indexloom"."rejections" ADD CONSTRAINT "rejections_pipeline_id_pipelines_id_fk" FOREIGN KEY ("pipeline_id") REFERENCES "indexloom"."pipelines"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "indexloom"."run_events" ADD CONSTRAINT "run_events_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "indexloom"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "indexloom"."run_targets" ADD CONSTRAINT "run_targets_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "indexloom"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "indexloom"."runs" ADD CONSTRAINT "runs_pipeline_id_pipelines_id_fk" FOREIGN KEY ("pipeline_id") REFERENCES "indexloom"."pipelines"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "indexloom"."samples" ADD CONSTRAINT "samples_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "indexloom"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "indexloom"."samples" ADD CONSTRAINT "samples_pipeline_id_pipelines_id_fk" FOREIGN KEY ("pipeline_id") REFERENCES "indexloom"."pipelines"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "accounts_user_id_index" ON "indexloom"."accounts" USING btree ("user_id");--> statement-breakpoint
CREATE INDEX "sessions_user_id_index" ON "indexloom"."sessions" USING btree ("user_id");--> statement-breakpoint
CREATE INDEX "audit_events_subject_id_id_index" ON "indexloom"."audit_events" USING btree ("subject_id","id");--> statement-breakpoint
CREATE INDEX "generations_pipeline_id_index" ON "indexloom"."generations" USING btree ("pipeline_id");--> statement-breakpoint
CREATE INDEX "ranges_generation_id_done_id_index" ON "indexloom"."ranges" USING btree ("generation_id","done","id");--> statement-breakpoint
CREATE INDEX "ranges_run_id_index" ON "indexloom"."ranges" USING btree ("run_id");--> statement-breakpoint
CREATE INDEX "alert_deliveries_webhook_id_id_index" ON "indexloom"."alert_deliveries" USING btree ("webhook_id","id");--> statement-breakpoint
CREATE INDEX "alert_deliveries_created_at_index" ON "indexloom"."alert_deliveries" USING btree ("created_at");--> statement-breakpoint
CREATE INDEX "schedules_pipeline_id_index" ON "indexloom"."schedules" USING btree ("pipeline_id");--> statement-breakpoint
CREATE INDEX "schedules_next_at_index" ON "indexloom"."schedules" USING btree ("next_at");--> statement-breakpoint
CREATE INDEX "drift_run_id_id_index" ON "indexloom"."drift" USING btree ("run_id","id");--> statement-breakpoint
CREATE INDEX "rejections_pipeline_id_id_index" ON "indexloom"."rejections" USING btree ("pipeline_id","id");--> statement-breakpoint
CREATE INDEX "rejections_run_id_index" ON "indexloom"."rejections" USING btree ("run_id");--> statement-breakpoint
CREATE INDEX "run_events_run_id_id_index" ON "indexloom"."run_events" USING btree ("run_id","id");--> statement-breakpoint
CREATE INDEX "run_events_at_index" ON "indexloom"."run_events" USING btree ("at");--> statement-breakpoint
CREATE UNIQUE INDEX "runs_one_unfinished" ON "indexloom"."runs" USING btree ("pipeline_id","mode") WHERE finished_at is null;--> statement-breakpoint
CREATE INDEX "runs_pipeline_id_id_index" ON "indexloom"."runs" USING btree ("pipeline_id","id");--> statement-breakpoint
CREATE INDEX "runs_pipeline_id_mode_id_index" ON "indexloom"."runs" USING btree ("pipeline_id","mode","id");--> statement-breakpoint
CREATE INDEX "runs_status_id_index" ON "indexloom"."runs" USING btree ("status","id");--> statement-breakpoint
CREATE INDEX "runs_mode_id_index" ON "indexloom"."runs" USING btree ("mode","id");--> statement-breakpoint
CREATE INDEX "runs_created_at_index" ON "indexloom"."runs" USING btree ("created_at");--> statement-breakpoint
CREATE INDEX "samples_run_id_id_index" ON "indexloom"."samples" USING btree ("run_id","id");--> statement-breakpoint
CREATE INDEX "samples_pipeline_id_at_index" ON "indexloom"."samples" USING btree ("pipeline_id","at");