version: 1
connections:
  shop: { type: postgres, url: { env: SHOP_URL } }
  search: { type: meilisearch, url: http://127.0.0.1:7700, apiKey: { env: MEILI_KEY } }
pipeline:
  name: catalogue
  source: shop
  destinations:
    - { connection: search }
  indexes:
    - name: products
      table: products
      fields:
        - { name: id, type: long }
        - { name: title, type: text, searchable: true }
        - name: brand
          kind: belongs_to
          table: brands
          match: { brand_id: id }
          fields:
            - { name: name, type: keyword, facet: true }
