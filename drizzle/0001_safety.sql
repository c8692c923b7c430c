CREATE TABLE "indexloom"."option_secrets" (
	"id" uuid PRIMARY KEY NOT NULL,
	"sealed_value" text NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
ALTER TABLE "indexloom"."alert_deliveries" ADD COLUMN "next_attempt_at" timestamp with time zone DEFAULT now() NOT NULL;--> statement-breakpoint
ALTER TABLE "indexloom"."alert_deliveries" ADD COLUMN "leased_until" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "indexloom"."pipeline_versions" ADD COLUMN "comments" json;--> statement-breakpoint
CREATE INDEX "alert_deliveries_next_attempt_at_index" ON "indexloom"."alert_deliveries" USING btree ("next_attempt_at") WHERE status = 'pending';