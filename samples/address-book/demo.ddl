-- Supercolumns: a row is a book, a supercolumn is a contact, and its columns are the ways to reach that contact.
CREATE KEYSPACE contacts;

CREATE SUPER COLUMN FAMILY address_book (
  KEY         (owner string),
  SUPERCOLUMN (contact string COLLATE unicode),
  COLUMN      (kind string),
  VALUE       (detail string)
);

INSERT INTO address_book VALUES
  ('me', 'Plumber', 'phone',  '555-0142'),
  ('me', 'École',   'phone',  '555-0117'),
  ('me', 'École',   'street', '3 rue des Tilleuls'),
  ('me', 'dentist', 'email',  'desk@dentist.example'),
  ('me', 'dentist', 'phone',  '555-0165');

-- The collation sorts as a dictionary does, whatever the case and the accents.
SELECT contact, kind, detail FROM address_book WHERE owner = 'me';

-- A contact is deleted whole.
DELETE FROM address_book WHERE owner = 'me' AND contact = 'dentist';
SELECT contact, count(*) FROM address_book WHERE owner = 'me' GROUP BY contact;
