CREATE TABLE "indexloom"."streams" (
	"pipeline_id" uuid PRIMARY KEY NOT NULL,
	"source_id" text NOT NULL,
	"slot" text NOT NULL,
	"publication" text NOT NULL
);
--> statement-breakpoint
ALTER TABLE "indexloom"."ranges" ALTER COLUMN "written" SET DATA TYPE bigint;--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD COLUMN "signature" text NOT NULL;--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD COLUMN "unsure_until" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "indexloom"."index_owners" ADD COLUMN "written" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "indexloom"."index_owners" ADD COLUMN "mapped" boolean DEFAULT true NOT NULL;--> statement-breakpoint
ALTER TABLE "indexloom"."ranges" ADD COLUMN "shared" boolean NOT NULL;--> statement-breakpoint
ALTER TABLE "indexloom"."ranges" ADD COLUMN "leased_until" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "indexloom"."ranges" ADD COLUMN "rejected" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "indexloom"."rejections" ADD COLUMN "generation_id" bigint NOT NULL;--> statement-breakpoint
ALTER TABLE "indexloom"."streams" ADD CONSTRAINT "streams_pipeline_id_pipelines_id_fk" FOREIGN KEY ("pipeline_id") REFERENCES "indexloom"."pipelines"("id") ON DELETE cascade ON UPDATE no action;