import type { NextConfig } from 'next';

const SECURITY_HEADERS = [
  { key: 'X-Content-Type-Options', value: 'nosniff' },
  { key: 'X-Frame-Options', value: 'DENY' },
  // One-time links carry their token in the URL.
  { key: 'Referrer-Policy', value: 'same-origin' },
  { key: 'Cross-Origin-Opener-Policy', value: 'same-origin' },
];

const config: NextConfig = {
  // These load WebAssembly or optional modules from their own folders, which a bundle would lose.
  serverExternalPackages: ['libpg-query', 'graphile-worker', 'prom-client', '@aws-sdk/credential-provider-node'],
  // `npm test` checks the types, so the build need not.
  typescript: { ignoreBuildErrors: true },
  poweredByHeader: false,
  devIndicators: false,
  agentRules: false,
  // With no image cache and no page cache, nothing is written into the install folder.
  images: { unoptimized: true },
  experimental: {
    isrFlushToDisk: false,
    mcpServer: false,
    // Most builds are a clone's first, and these two would make it half as long again.
    turbopackFileSystemCacheForBuild: false,
    turbopackSourceMaps: process.env.NODE_ENV === 'development',
  },
  headers: () => [{ source: '/:path*', headers: SECURITY_HEADERS }],
};

export default config;
