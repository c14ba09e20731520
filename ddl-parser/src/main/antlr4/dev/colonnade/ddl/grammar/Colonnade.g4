// Colonnade's language. docs/language.md says what it means.
//
// A script is cut at its semicolons before it comes here, so that an error in one statement does
// not hide those in the next. No rule is left-recursive: GrammarWalk walks this grammar itself.
grammar Colonnade;

options { caseInsensitive = true; }

single : statement EOF ;

statement
    : createKeyspace | use | createFamily | createView | createQuery | drop
    | createEntity | expect
    | insert | update | delete | select | copy | execute | explain | describe
    | begin | commit | rollback
    ;

// Schema

createKeyspace : CREATE KEYSPACE ifNotExists? name ;
use            : USE name ;
createFamily   : CREATE SUPER? COLUMN FAMILY ifNotExists? reference clauses settings? ;
createView     : CREATE UNIQUE? VIEW ifNotExists? view=reference (FROM family=reference clauses | clauses? AS select) ;
createQuery    : CREATE QUERY ifNotExists? reference AS select ;
drop           : DROP (KEYSPACE ifExists? name | (SUPER? COLUMN FAMILY | VIEW | QUERY) ifExists? reference) ;

ifNotExists : IF NOT EXISTS ;
ifExists    : IF EXISTS ;

// One form of entry serves every clause, so that a misplaced word gets its own explanation.
clauses  : '(' clause (',' clause)* ','? ')' ;
clause   : kind=(KEY | SUPERCOLUMN | COLUMN | VALUE) '(' (entry (',' entry)* ','?)? ')' ;
entry    : ELLIPSIS | declared=name ('(' bucketed=name ')' | typeName? modifier*) ;
modifier : ASC | DESC | NOT? NULL | DEFAULT literal | COLLATE (STRING | name) ;
typeName : (IDENTIFIER | SET) '<' typeName (',' typeName)* '>' | IDENTIFIER | QUOTED_IDENTIFIER | TIMESTAMP ;
settings : WITH setting (AND setting)* ;
setting  : (name | NULL) '=' literal ;

// Modeling

createEntity : CREATE ENTITY reference clauses (REFERENCES link (',' link)* ','?)? ;
link         : reference (AS alias=name)? ('(' names ')')? ;
expect       : EXPECT reference (facts | unique | horizon)+ ;
facts        : '(' fact (',' fact)* ','? ')' ;
fact         : RECORDS amount | field (DISTINCT amount (BYTES NUMBER)? | BYTES NUMBER (DISTINCT amount)?) ;
amount       : NUMBER (PER unit=name)? ;
unique       : UNIQUE '(' names ')' ;
horizon      : FOR NUMBER unit=name ;

// Data

insert
    : INSERT INTO reference ('(' names ','? ')')? (VALUES row (',' row)* ','? | select)
      (conflict using? | using conflict?)?
    ;
conflict
    : ifNotExists
    | ON CONFLICT ('(' names ')')? DO (NOTHING | UPDATE assignments ((WHERE | IF) expression)?)
    ;
row        : '(' (literal (',' literal)* ','?)? ')' ;
using      : USING writeOption (AND writeOption)* ;
writeOption : (TIMESTAMP | TTL) count ;
update     : UPDATE reference assignments where? guard? ;
assignments : SET assignment (',' assignment)* ;
assignment : name '=' expression ;
delete     : DELETE FROM reference using? where? guard? ;
guard      : ifExists | IF expression ;
copy       : COPY reference ('(' names ')')? (FROM (STRING | STDIN) | TO (STRING | STDOUT)) settings? ;
execute    : EXECUTE reference row? ;
explain    : EXPLAIN (select | execute) ;
describe   : DESCRIBE (reference | file)? ;
begin      : BEGIN TRANSACTION? ;
commit     : COMMIT TRANSACTION? ;
rollback   : ROLLBACK TRANSACTION? ;

select
    : SELECT selector (',' selector)* FROM source join* where? (GROUP BY expressions)?
      (HAVING having=expression)? (ORDER BY ordering (',' ordering)*)?
      (PER ROW perRow=limit)? (around | total=limit? (OFFSET offset=count)?) (ALLOW FILTERING)?
    ;
selector  : (qualifier=name '.')? '*' | expression (AS alias=name)? ;
source    : (reference | file) (AS name | bareAlias)? ;
file      : STRING settings? ;
bareAlias : IDENTIFIER | QUOTED_IDENTIFIER ;
join      : (INNER | LEFT OUTER?)? JOIN source (USING '(' names ')' | ON expression) ;
where     : WHERE expression ;
ordering  : expression (ASC | DESC)? ;
limit     : LIMIT count (WITH TIES)? ;
around    : LIMIT count EACH SIDE OF expression ;
count     : '-'? NUMBER | parameter ;

// Expressions. ExpressionBuilder gives the operators of one rule their precedence: a rule for each
// would double the memory that a long list of values takes.

expressions : expression (',' expression)* ;
expression  : predicate ((AND | OR) predicate)* ;
predicate   : NOT* value test? ;
test
    : relation=('=' | '!=' | '<>' | '<' | '<=' | '>' | '>=') value
    | IS NOT? NULL
    | NOT? (BETWEEN value AND value | LIKE value (ESCAPE value)? | IN (parameter | '(' (expressions ','?)? ')'))
    ;
value      : factor (('+' | '-' | '*' | '/' | '||') factor)* ;
factor     : literal | minus='-'? (choice | invocation | field | '(' expressions ')') ;
choice     : CASE expression? (WHEN expression THEN expression)+ (ELSE expression)? END ;
invocation : (IDENTIFIER | TTL) '(' ('*' | DISTINCT? expressions) ')' ;

parameter : '?' | ':' name ;
literal
    : ('-' | '+')? NUMBER | STRING | HEX | UUID | TRUE | FALSE | NULL | parameter
    | function=name '(' ')'
    | array='[' (literal (',' literal)* ','?)? ']'
    | array='{' literal (',' literal)* ','? '}'
    | map='{' (literal ':' literal (',' literal ':' literal)* ','?)? '}'
    ;

// Names. Only FALSE, FROM, NULL, SELECT, TRUE, WHERE are reserved.

names     : name (',' name)* ;
reference : name ('.' name)? ;
field     : name ('.' name)? ;
name
    : IDENTIFIER | QUOTED_IDENTIFIER
    | ALLOW | AND | AS | ASC | BEGIN | BETWEEN | BY | BYTES | CASE | COLLATE | COLUMN | COMMIT
    | CONFLICT | COPY | CREATE | DEFAULT | DELETE | DESC | DESCRIBE | DISTINCT | DO | DROP
    | EACH | ELSE | END | ENTITY | ESCAPE | EXECUTE | EXISTS | EXPECT | EXPLAIN | FAMILY
    | FILTERING | FOR | GROUP | HAVING | IF | IN | INNER | INSERT | INTO | IS | JOIN | KEY
    | KEYSPACE | LEFT | LIKE | LIMIT | NOT | NOTHING | OF | OFFSET | ON | OR | ORDER | OUTER
    | PER | QUERY | RECORDS | REFERENCES | ROLLBACK | ROW | SET | SIDE | STDIN | STDOUT | SUPER
    | SUPERCOLUMN | THEN | TIES | TIMESTAMP | TO | TRANSACTION | TTL | UNIQUE | UPDATE | USE
    | USING | VALUE | VALUES | VIEW | WHEN | WITH
    ;

ALLOW : 'ALLOW' ;
AND : 'AND' ;
AS : 'AS' ;
ASC : 'ASC' ;
BEGIN : 'BEGIN' ;
BETWEEN : 'BETWEEN' ;
BY : 'BY' ;
BYTES : 'BYTES' ;
CASE : 'CASE' ;
COLLATE : 'COLLATE' ;
COLUMN : 'COLUMN' ;
COMMIT : 'COMMIT' ;
CONFLICT : 'CONFLICT' ;
COPY : 'COPY' ;
CREATE : 'CREATE' ;
DEFAULT : 'DEFAULT' ;
DELETE : 'DELETE' ;
DESC : 'DESC' ;
DESCRIBE : 'DESCRIBE' ;
DISTINCT : 'DISTINCT' ;
DO : 'DO' ;
DROP : 'DROP' ;
EACH : 'EACH' ;
ELSE : 'ELSE' ;
END : 'END' ;
ENTITY : 'ENTITY' ;
ESCAPE : 'ESCAPE' ;
EXECUTE : 'EXECUTE' ;
EXISTS : 'EXISTS' ;
EXPECT : 'EXPECT' ;
EXPLAIN : 'EXPLAIN' ;
FALSE : 'FALSE' ;
FAMILY : 'FAMILY' ;
FILTERING : 'FILTERING' ;
FOR : 'FOR' ;
FROM : 'FROM' ;
GROUP : 'GROUP' ;
HAVING : 'HAVING' ;
IF : 'IF' ;
IN : 'IN' ;
INNER : 'INNER' ;
INSERT : 'INSERT' ;
INTO : 'INTO' ;
IS : 'IS' ;
JOIN : 'JOIN' ;
KEY : 'KEY' ;
KEYSPACE : 'KEYSPACE' ;
LEFT : 'LEFT' ;
LIKE : 'LIKE' ;
LIMIT : 'LIMIT' ;
NOT : 'NOT' ;
NOTHING : 'NOTHING' ;
NULL : 'NULL' ;
OF : 'OF' ;
OFFSET : 'OFFSET' ;
ON : 'ON' ;
OR : 'OR' ;
ORDER : 'ORDER' ;
OUTER : 'OUTER' ;
PER : 'PER' ;
QUERY : 'QUERY' ;
RECORDS : 'RECORDS' ;
REFERENCES : 'REFERENCES' ;
ROLLBACK : 'ROLLBACK' ;
ROW : 'ROW' ;
SELECT : 'SELECT' ;
SET : 'SET' ;
SIDE : 'SIDE' ;
STDIN : 'STDIN' ;
STDOUT : 'STDOUT' ;
SUPER : 'SUPER' ;
SUPERCOLUMN : 'SUPERCOLUMN' ;
THEN : 'THEN' ;
TIES : 'TIES' ;
TIMESTAMP : 'TIMESTAMP' ;
TO : 'TO' ;
TRANSACTION : 'TRANSACTION' ;
TRUE : 'TRUE' ;
TTL : 'TTL' ;
UNIQUE : 'UNIQUE' ;
UPDATE : 'UPDATE' ;
USE : 'USE' ;
USING : 'USING' ;
VALUE : 'VALUE' ;
VALUES : 'VALUES' ;
VIEW : 'VIEW' ;
WHEN : 'WHEN' ;
WHERE : 'WHERE' ;
WITH : 'WITH' ;

SEMICOLON : ';' ;
ELLIPSIS  : '...' ;
UUID      : HEX4 HEX4 '-' HEX4 '-' HEX4 '-' HEX4 '-' HEX4 HEX4 HEX4 ;
HEX       : '0X' [0-9A-F]* ;
NUMBER    : ([0-9]+ ('.' [0-9]*)? | '.' [0-9]+) ('E' [+-]? [0-9]+)? ;
STRING    : '\'' (~'\'' | '\'\'')* '\'' ;

IDENTIFIER options { caseInsensitive = false; } : [\p{L}_] [\p{L}\p{M}\p{Nd}_]* ;
QUOTED_IDENTIFIER : '"' (~["\r\n] | '""')* '"' ;

SPACE         : [\p{White_Space}\uFEFF]+ -> skip ;
LINE_COMMENT  : ('--' | '//') ~[\r\n]* -> skip ;
BLOCK_COMMENT : '/*' COMMENT_TEXT '*'+ '/' -> skip ;

// What follows is never right, and is recognised in order to say why.
UNCLOSED_STRING     : '\'' (~'\'' | '\'\'')* EOF ;
UNCLOSED_IDENTIFIER : '"' (~["\r\n] | '""')* ;
UNCLOSED_COMMENT    : '/*' COMMENT_TEXT '*'* EOF ;
STRAY               : . ;

fragment HEX4         : [0-9A-F] [0-9A-F] [0-9A-F] [0-9A-F] ;
fragment COMMENT_TEXT : (~'*' | '*'+ ~[*/])* ;
