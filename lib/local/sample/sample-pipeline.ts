import type { Pipeline } from '@/lib/model/definition/pipeline';

export const SAMPLE_SOURCE = 'sample-shop';
export const SAMPLE_DESTINATION = 'sample-search';

const ofProduct = { id: 'product_id' };

export const SAMPLE_PIPELINE: Pipeline = {
  name: 'sample-catalogue',
  source: SAMPLE_SOURCE,
  destinations: [{ connection: SAMPLE_DESTINATION }],
  indexes: [
    {
      name: 'products',
      table: 'products',
      softDelete: { column: 'deleted_at' },
      cursor: 'updated_at',
      fields: [
        { name: 'id', type: 'long' },
        { name: 'title', type: 'text', searchable: true, weight: 3 },
        { name: 'sku', type: 'identifier', searchable: true },
        { name: 'description', type: 'text', searchable: true },
        { name: 'price', type: 'decimal', filterable: true, sortable: true },
        { name: 'status', type: 'keyword', facet: true },
        { name: 'made_at', kind: 'geo', lat: 'lat', lon: 'lon' },
        {
          name: 'brand',
          kind: 'belongs_to',
          table: 'brands',
          match: { brand_id: 'id' },
          fields: [
            { name: 'name', type: 'keyword', searchable: true, weight: 2, facet: true },
            { name: 'country', type: 'keyword', facet: true },
          ],
        },
        {
          name: 'variants',
          kind: 'has_many',
          table: 'variants',
          match: ofProduct,
          fields: [
            { name: 'colour', type: 'keyword', searchable: true, facet: true },
            { name: 'size', type: 'keyword' },
            { name: 'stock', type: 'integer' },
          ],
        },
        {
          name: 'tags',
          kind: 'many_to_many',
          through: { table: 'product_tags', match: ofProduct },
          table: 'tags',
          match: { tag_id: 'id' },
          fields: [{ name: 'label', type: 'keyword', searchable: true, facet: true }],
        },
        {
          name: 'reviews',
          kind: 'has_many',
          table: 'reviews',
          match: ofProduct,
          orderBy: [{ column: 'created_at', direction: 'desc' }],
          limit: 3,
          fields: [
            { name: 'stars', type: 'short' },
            { name: 'body', type: 'text', searchable: true },
          ],
        },
        {
          name: 'categories',
          kind: 'values',
          table: 'categories',
          match: { category_id: 'id' },
          repeat: { match: { parent_id: 'id' }, farthestFirst: true },
          column: 'name',
          type: 'keyword',
          facet: true,
        },
        {
          name: 'activities',
          kind: 'values',
          table: 'activities',
          match: { activity_ids: 'id' },
          column: 'name',
          type: 'keyword',
          facet: true,
        },
        {
          name: 'title_de',
          kind: 'value',
          table: 'product_translations',
          match: ofProduct,
          filters: [{ column: 'locale', op: 'eq', value: 'de' }],
          column: 'title',
          type: 'text',
          searchable: true,
        },
        { name: 'review_count', kind: 'count', table: 'reviews', match: ofProduct, sortable: true },
        { name: 'rating', kind: 'avg', table: 'reviews', match: ofProduct, column: 'stars', scale: 1, sortable: true },
      ],
      search: {
        synonyms: [
          ['tent', 'shelter'],
          ['backpack', 'rucksack'],
        ],
        stopWords: ['the'],
        rankBy: [{ field: 'rating', direction: 'desc' }],
      },
      tests: [
        { query: 'rucksack', minHits: 50 },
        { query: 'yamakaze tent', minHits: 5 },
        { query: 'hammok', filters: { status: ['in_stock'] }, minHits: 50 },
      ],
    },
  ],
};
