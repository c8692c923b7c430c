// Managed services refuse ALTER SYSTEM. Each makes a role of its own, which tells it, and has another way to a setting.

export interface Provider {
  role: string;
  /** Where settings are changed. */
  place: string;
  /** How logical replication is turned on. */
  logical: string;
}

export const AMAZON: Provider = {
  role: 'rds_replication',
  place: "the instance's parameter group",
  logical: 'Set rds.logical_replication to 1 in the parameter group, then reboot the instance.',
};

export const PROVIDERS: Provider[] = [
  AMAZON,
  {
    role: 'alloydbsuperuser',
    place: "the instance's database flags",
    logical: 'Set the database flag alloydb.logical_decoding to on, which restarts the instance.',
  },
  {
    role: 'cloudsqlsuperuser',
    place: "the instance's database flags",
    logical: 'Set the database flag cloudsql.logical_decoding to on, which restarts the instance.',
  },
  {
    role: 'azure_pg_admin',
    place: 'the server parameters in Azure',
    logical: 'Set the server parameter wal_level to logical in Azure, then restart the server.',
  },
  {
    role: 'neon_superuser',
    place: "the project's settings, or through Neon's support",
    logical: "Turn on logical replication in the project's settings in Neon.",
  },
  {
    role: 'supabase_admin',
    place: "the project's configuration, with `supabase postgres-config update`",
    logical: 'Set wal_level to logical in the configuration of the Supabase project, then restart it.',
  },
];

/** For a server that shows no provider, and has turned `allow_alter_system` off. */
export const CONFIGURED_ELSEWHERE: Provider = {
  role: '',
  place: "the server's configuration",
  logical: "Set wal_level to logical in the server's configuration, then restart it.",
};
