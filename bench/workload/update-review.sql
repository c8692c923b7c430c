\set id random(1, :reviews)
update reviews set stars = 1 + (stars % 5) where id = :id;
