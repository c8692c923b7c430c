CREATE TABLE "indexloom"."doubts" (
	"pipeline_id" uuid NOT NULL,
	"address" text NOT NULL,
	"index_name" text NOT NULL,
	"document_id" text collate "C" NOT NULL,
	"entry" text NOT NULL,
	"key" text NOT NULL,
	"at" timestamp with time zone DEFAULT now() NOT NULL,
	"round" integer DEFAULT 0 NOT NULL,
	CONSTRAINT "doubts_pipeline_id_address_index_name_document_id_pk" PRIMARY KEY("pipeline_id","address","index_name","document_id")
);
--> statement-breakpoint
CREATE TABLE "indexloom"."ledger" (
	"generation_id" bigint NOT NULL,
	"run_id" bigint NOT NULL,
	"at" timestamp with time zone DEFAULT now() NOT NULL,
	"hash" uuid,
	"document_id" text collate "C" NOT NULL,
	"entry" text NOT NULL,
	"key" text NOT NULL,
	"cause" text NOT NULL,
	CONSTRAINT "ledger_generation_id_document_id_pk" PRIMARY KEY("generation_id","document_id")
);
--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD COLUMN "pass_reason" text;--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD COLUMN "pass_owed_since" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD COLUMN "pass_marks" integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD COLUMN "passed_at" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD COLUMN "ledger_stamp" text;--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD COLUMN "unfollowed" json DEFAULT '[]'::json NOT NULL;--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD COLUMN "comparison" json;--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD COLUMN "progress" json;--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD COLUMN "documents" bigint;--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD COLUMN "counted_at" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD COLUMN "strangers" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD COLUMN "kept_settings" json;--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD COLUMN "settings_drift" json DEFAULT '[]'::json NOT NULL;--> statement-breakpoint
ALTER TABLE "indexloom"."pending_keys" ADD COLUMN "cause" text DEFAULT 'change' NOT NULL;--> statement-breakpoint
ALTER TABLE "indexloom"."rejections" ADD COLUMN "hash" uuid;--> statement-breakpoint
ALTER TABLE "indexloom"."run_targets" ADD COLUMN "settings" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "indexloom"."run_targets" ADD COLUMN "skipped" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "indexloom"."run_targets" ADD COLUMN "mended" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "indexloom"."samples" ADD COLUMN "skipped" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "indexloom"."samples" ADD COLUMN "mended" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "indexloom"."doubts" ADD CONSTRAINT "doubts_pipeline_id_pipelines_id_fk" FOREIGN KEY ("pipeline_id") REFERENCES "indexloom"."pipelines"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "pending_keys_generation_id_position_index" ON "indexloom"."pending_keys" USING btree ("generation_id","position") WHERE cause = 'change';