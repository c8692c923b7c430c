CREATE TABLE "indexloom"."known_columns" (
	"pipeline_id" uuid PRIMARY KEY NOT NULL,
	"tables" json NOT NULL
);
--> statement-breakpoint
ALTER TABLE "indexloom"."known_columns" ADD CONSTRAINT "known_columns_pipeline_id_pipelines_id_fk" FOREIGN KEY ("pipeline_id") REFERENCES "indexloom"."pipelines"("id") ON DELETE cascade ON UPDATE no action;