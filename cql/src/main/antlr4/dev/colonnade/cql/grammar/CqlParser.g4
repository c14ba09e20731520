// The statements of CQL that are judged: one at a time, as StatementReader cuts them from a script.
//
// It takes more than Cassandra does (a column in any term, OR, BETWEEN, what ScyllaDB adds), so that
// a common slip gets an explanation in place of a syntax error.
parser grammar CqlParser;

options { tokenVocab = CassandraLexer; }

tokens {
    BOOLEAN,
    // The reserved words run from ADD to WITH.
    ADD, ALLOW, ALTER, AND, APPLY, ASC, AUTHORIZE, BATCH, BEGIN, BY, COLUMNFAMILY, CREATE, DELETE, DESC,
    DESCRIBE, DROP, ENTRIES, EXECUTE, FROM, FULL, GRANT, IF, IN, INDEX, INFINITY, INSERT, INTO, IS, KEYSPACE,
    LIMIT, MATERIALIZED, MODIFY, NAN, NORECURSIVE, NOT, NULL, OF, ON, OR, ORDER, PRIMARY, RENAME, REVOKE,
    SCHEMA, SELECT, SET, TABLE, TO, TOKEN, TRUNCATE, UNLOGGED, UPDATE, USE, USING, VIEW, WHERE, WITH,
    ANN, AS, BETWEEN, BYPASS, CACHE, CAST, CHECK, CLUSTERING, COMPACT, CONTAINS, COUNTER, CUSTOM, DEFAULT,
    DISTINCT, EXISTS, FILTERING, GROUP, JSON, KEY, KEYS, LIKE, MASKED, PARTITION, PER, STATIC, STORAGE,
    TIMEOUT, TIMESTAMP, TTL, TYPE, UNSET, VALUES
}

statement
    : ( use | createKeyspace | alterKeyspace | createTable | alterTable | createType | alterType
      | createIndex | createView | alterView | drop | select | write | batch | truncate
      ) EOF
    ;

// Schema

use            : USE name ;
createKeyspace : CREATE (KEYSPACE | SCHEMA) ifNotExists? name properties? ;
alterKeyspace  : ALTER (KEYSPACE | SCHEMA) ifExists? name properties ;
drop           : DROP (what=(KEYSPACE | SCHEMA | TABLE | COLUMNFAMILY | TYPE | INDEX) | MATERIALIZED what=VIEW) ifExists? reference ;

createTable : CREATE (TABLE | COLUMNFAMILY) ifNotExists? reference '(' element (',' element?)* ')' properties? ;
element     : primaryKey | column (PRIMARY KEY)? ;
column      : name type STATIC? mask? constraint* ;
mask        : MASKED WITH (DEFAULT | call) ;
constraint  : NOT NULL | CHECK (NOT NULL | relation) (AND relation)* ;
primaryKey  : PRIMARY KEY '(' (partition+=name | '(' partition+=name (',' partition+=name)* ')') (',' clustering+=name)* ')' ;

alterTable : ALTER (TABLE | COLUMNFAMILY) ifExists? reference alteration ;
alteration
    : ADD ifNotExists? (column | '(' column (',' column)* ')')                       # addColumns
    | DROP COMPACT STORAGE                                                           # dropCompactStorage
    | DROP ifExists? (name | '(' name (',' name)* ')') (USING TIMESTAMP NUMBER)?     # dropColumns
    | RENAME ifExists? renaming (AND renaming)*                                      # renameColumns
    | ALTER ifExists? name (TYPE type | mask | DROP MASKED)                          # alterColumn
    | properties                                                                     # setOptions
    ;
renaming : from=name TO to=name ;

createType : CREATE TYPE ifNotExists? reference '(' field (',' field?)* ')' ;
alterType  : ALTER TYPE ifExists? reference (ADD ifNotExists? field | RENAME ifField=ifExists? renaming (AND renaming)* | ALTER name TYPE type) ;
field      : name type ;

createIndex : CREATE CUSTOM? INDEX ifNotExists? index=reference? ON table=reference '(' (target (',' target)*)? ')' (USING STRING)? properties? ;
target      : name | part=(KEYS | VALUES | ENTRIES | FULL) '(' name ')' | local='(' name (',' name)* ')' ;

createView : CREATE MATERIALIZED VIEW ifNotExists? view=reference AS SELECT ('*' | name (',' name)*) FROM table=reference where? primaryKey properties? ;
alterView  : ALTER MATERIALIZED VIEW ifExists? reference properties ;

properties : WITH property (AND property)* ;
property   : COMPACT STORAGE | CLUSTERING ORDER BY '(' ordering (',' ordering)* ')' | name (':' name)? '=' operand ;

type         : STRING | (SET | reference) ('<' typeArgument (',' typeArgument)* '>')? ;
typeArgument : type | NUMBER ;

ifNotExists : IF NOT EXISTS ;
ifExists    : IF EXISTS ;

// Data

select
    : SELECT JSON? DISTINCT? ('*' | selector (',' selector)*) FROM reference where?
      (GROUP BY terms)? (ORDER BY ordering (',' ordering)*)?
      (PER PARTITION LIMIT perPartition=operand)? (LIMIT limit=operand)? (ALLOW FILTERING)? (BYPASS CACHE)? using?
    ;
selector : term (AS name)? ;
ordering : name (ANN OF term)? (ASC | DESC)? ;

write      : insert | update | delete ;
insert     : INSERT INTO reference ('(' name (',' name)* ')' VALUES '(' terms ')' | JSON operand (DEFAULT (NULL | UNSET))?) ifNotExists? using? ;
update     : UPDATE reference using? SET assignment (',' assignment)* where conditions? ;
delete     : DELETE (operand (',' operand)*)? FROM reference using? where conditions? ;
batch      : BEGIN (UNLOGGED | COUNTER)? BATCH using? (write ';'?)* APPLY BATCH ;
truncate   : TRUNCATE (TABLE | COLUMNFAMILY)? reference using? ;
// In "n = n -1" the sign belongs to the number.
assignment : operand sign=('=' | '+=' | '-=') term NUMBER? ;
using      : USING attribute (AND attribute)* ;
attribute  : what=(TTL | TIMESTAMP | TIMEOUT) operand ;
conditions : IF (EXISTS | relation (AND relation)*) ;

where    : WHERE relation ((AND | OR) relation)* ;
relation : operand test | call | '(' relation ((AND | OR) relation)* ')' ;
test
    : sign=('=' | '!=' | '<' | '<=' | '>' | '>=' | LIKE) term
    | NOT? IN (marker | '(' terms? ')')
    | NOT? CONTAINS KEY? term
    | BETWEEN term AND term
    | IS NOT? NULL
    ;

// Terms

terms   : term (',' term)* ;
term    : factor (signs+=('+' | '-' | '*' | '/' | '%') factor)* ;
factor  : '-'? ('(' type ')')? operand ;
operand : primary suffix* ;
suffix  : '.' name | '[' from=term? ('..' to=term?)? ']' ;
primary
    : constant=(STRING | NUMBER | BOOLEAN | UUID | HEX | DURATION | NULL | NAN | INFINITY)
    | marker
    | CAST '(' term AS type ')'
    | call
    | name
    | bracket='(' terms ')'
    | bracket='[' terms? ']'
    | bracket='{' (entry (',' entry)*)? '}'
    ;
entry  : term (':' term)? ;
call   : (reference | TOKEN) '(' ('*' | terms)? ')' ;
marker : '?' | ':' name ;

reference : name ('.' name)? ;
name
    : WORD | QUOTED_NAME
    | ANN | AS | BETWEEN | BYPASS | CACHE | CAST | CHECK | CLUSTERING | COMPACT | CONTAINS | COUNTER | CUSTOM
    | DEFAULT | DISTINCT | EXISTS | FILTERING | GROUP | JSON | KEY | KEYS | LIKE | MASKED | PARTITION | PER
    | STATIC | STORAGE | TIMEOUT | TIMESTAMP | TTL | TYPE | UNSET | VALUES
    ;
