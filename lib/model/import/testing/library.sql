create table countries (code text primary key, name text not null);
create table publishers (id int primary key, name text not null, country_code text references countries);
create table books (
  id bigint primary key,
  isbn text not null,
  title text not null,
  price numeric(8, 2),
  state text,
  details jsonb,
  lat double precision,
  lon double precision,
  publisher_id int references publishers,
  withdrawn boolean not null default false,
  blurbs jsonb
);
create table covers (book_id bigint primary key references books, colour text);
create table chapters (id int primary key, book_id bigint references books, title text, pages int);
create table notes (id int primary key, chapter_id int references chapters, body text);
create table tags (tag_no int primary key, label text not null);
create table book_tags (book_id bigint references books, tag_no int references tags, primary key (book_id, tag_no));

insert into countries values ('NO', 'Norway');
insert into publishers values (1, 'Fjord Press', 'NO');
insert into books values
  (1, '978-1', ' Tides ', 12.50, 'sold', '{"size": {"height": 21}}', 59.9, 10.7, 1, false),
  (2, '978-2', 'Moss', null, 'stocked', null, null, null, null, false),
  (3, '978-3', 'Slate', 8, 'stocked', null, null, null, 1, true),
  (4, '978-4', 'Ferns', 9, null, null, null, null, null, false);
update books set blurbs = '{"en": "On the Sea"}' where id = 1;
insert into covers values (1, 'blue');
insert into chapters values (1, 1, 'Ebb', 10), (2, 1, 'Flood', 30), (3, 1, 'Slack', null);
insert into notes values (1, 2, 'Spring tides');
insert into tags values (1, 'sea'), (2, 'nature');
insert into book_tags values (1, 1), (1, 2), (2, 2);
