/** Written as the printer writes it. */
export const SAMPLE_FILE = `version: 1
connections:
  library: { type: postgres, url: { env: LIBRARY_URL } }
  search: { type: meilisearch, url: http://127.0.0.1:7700, apiKey: { env: SEARCH_KEY } }
pipeline:
  name: shelf
  source: library
  destinations:
    - { connection: search, dataMode: swap }
  indexes:
    - name: books
      table: books
      filters: [{ column: price, op: gt, value: 0 }]
      softDelete: { column: withdrawn_at }
      fields:
        - { name: id, type: long }
        - { name: title, type: text, transforms: [trim], searchable: true }
        - { name: place, kind: geo, lat: lat, lon: lon }
        - name: tags
          kind: many_to_many
          through: { table: book_tags, match: { id: book_id } }
          table: tags
          match: { tag_id: id }
          fields:
            - { name: label, type: keyword }
        - { name: pages, kind: sum, table: chapters, match: { id: book_id }, column: pages }
`;
