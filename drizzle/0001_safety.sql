CREATE TABLE "indexloom"."leftover_slots" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"pipeline_name" text NOT NULL,
	"slot" text NOT NULL,
	"publication" text NOT NULL,
	"source_id" text NOT NULL,
	"address" text,
	"database" text,
	"sealed_connection" text,
	"retained_bytes" bigint,
	"measured_at" timestamp with time zone,
	"unread_since" timestamp with time zone,
	"looked_at" timestamp with time zone DEFAULT now() NOT NULL,
	"shared" boolean NOT NULL,
	"obstacle" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "indexloom"."option_secrets" (
	"id" uuid PRIMARY KEY NOT NULL,
	"sealed_value" text NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD COLUMN "stale_since" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD COLUMN "loss" text;--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD COLUMN "origin" json;--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD COLUMN "columns" json DEFAULT '[]'::json NOT NULL;--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD COLUMN "warnings" json DEFAULT '[]'::json NOT NULL;--> statement-breakpoint
ALTER TABLE "indexloom"."streams" ADD COLUMN "address" text;--> statement-breakpoint
ALTER TABLE "indexloom"."streams" ADD COLUMN "database" text;--> statement-breakpoint
ALTER TABLE "indexloom"."streams" ADD COLUMN "sealed_connection" text;--> statement-breakpoint
ALTER TABLE "indexloom"."streams" ADD COLUMN "retained_bytes" bigint;--> statement-breakpoint
ALTER TABLE "indexloom"."streams" ADD COLUMN "measured_at" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "indexloom"."streams" ADD COLUMN "unread_since" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "indexloom"."streams" ADD COLUMN "looked_at" timestamp with time zone DEFAULT now() NOT NULL;--> statement-breakpoint
ALTER TABLE "indexloom"."streams" ADD COLUMN "install" json;--> statement-breakpoint
ALTER TABLE "indexloom"."streams" ADD COLUMN "acknowledged" bigint;--> statement-breakpoint
ALTER TABLE "indexloom"."streams" ADD COLUMN "last_commit_position" bigint;--> statement-breakpoint
ALTER TABLE "indexloom"."streams" ADD COLUMN "last_commit_time" bigint;--> statement-breakpoint
ALTER TABLE "indexloom"."alert_deliveries" ADD COLUMN "next_attempt_at" timestamp with time zone DEFAULT now() NOT NULL;--> statement-breakpoint
ALTER TABLE "indexloom"."alert_deliveries" ADD COLUMN "leased_until" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "indexloom"."pipeline_versions" ADD COLUMN "comments" json;--> statement-breakpoint
ALTER TABLE "indexloom"."run_events" ADD COLUMN "detail" text;--> statement-breakpoint
ALTER TABLE "indexloom"."runs" ADD COLUMN "idle_ms" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
CREATE INDEX "alert_deliveries_next_attempt_at_index" ON "indexloom"."alert_deliveries" USING btree ("next_attempt_at") WHERE status = 'pending';