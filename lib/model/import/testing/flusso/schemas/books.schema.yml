version: 1
table: Books
primary_key: id
soft_delete: { column: withdrawn }
filters:
  - { column: state, op: neq, value: lost }
fields:
  - long: id
    required: true
  - text: heading
    column: title
    transforms: [trim, lowercase]
    options: { analyzer: flusso_text, index_options: freqs }
  - object: sale
    fields:
      - { custom: price, postgres: [numeric], opensearch: scaled_float, options: { scaling_factor: 100 }, default: 0 }
      - { enum: state, variants: [stocked, sold] }
  - { geo: place, lat: lat, lon: lon }
  - { constant: origin, value: library }
  - { map: blurbs, values: text }
  - belongs_to: publisher
    column: publisher_id
    table: publishers
    primary_key: id
    fields:
      - keyword: name
  - { has_one: cover, table: covers, foreign_key: book_id, primary_key: book_id, fields: [keyword: colour] }
  - has_many: chapters
    table: chapters
    foreign_key: book_id
    primary_key: id
    order_by: [{ column: pages, direction: desc }]
    limit: 2
    fields:
      - text: title
      - { has_many: notes, table: notes, foreign_key: chapter_id, primary_key: id, fields: [text: body] }
  - many_to_many: tags
    table: tags
    primary_key: tag_no
    through: { table: book_tags, left_key: book_id, right_key: tag_no }
    fields:
      - keyword: label
  - { count: chapterCount, table: chapters, foreign_key: book_id }
  - { sum: pages, table: chapters, foreign_key: book_id, column: pages, value_type: long }
  - ids: tagIds
    table: tags
    through: { table: book_tags, left_key: book_id, right_key: tag_no }
    element_type: long
