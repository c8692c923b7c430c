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
	"last_outcome" text,
	"last_reason" text,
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
ALTER TABLE "indexloom"."alert_deliveries" ADD CONSTRAINT "alert_deliveries_webhook_id_webhooks_id_fk" FOREIGN KEY ("webhook_id") REFERENCES "indexloom"."webhooks"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "indexloom"."firing_alerts" ADD CONSTRAINT "firing_alerts_webhook_id_webhooks_id_fk" FOREIGN KEY ("webhook_id") REFERENCES "indexloom"."webhooks"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "indexloom"."firing_alerts" ADD CONSTRAINT "firing_alerts_pipeline_id_pipelines_id_fk" FOREIGN KEY ("pipeline_id") REFERENCES "indexloom"."pipelines"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "indexloom"."schedules" ADD CONSTRAINT "schedules_pipeline_id_pipelines_id_fk" FOREIGN KEY ("pipeline_id") REFERENCES "indexloom"."pipelines"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "alert_deliveries_webhook_id_id_index" ON "indexloom"."alert_deliveries" USING btree ("webhook_id","id");--> statement-breakpoint
CREATE INDEX "alert_deliveries_created_at_index" ON "indexloom"."alert_deliveries" USING btree ("created_at");--> statement-breakpoint
CREATE INDEX "schedules_pipeline_id_index" ON "indexloom"."schedules" USING btree ("pipeline_id");--> statement-breakpoint
CREATE INDEX "schedules_next_at_index" ON "indexloom"."schedules" USING btree ("next_at");