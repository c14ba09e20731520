// Colonnade's language. docs/language.md says what it means.
//
// A script is cut at its semicolons before it comes here, so that an error in one statement does
// not hide those in the next. No rule is left-recursive: GrammarWalk walks this grammar itself.
grammar Colonnade;

options { caseInsensitive = true; }

single : statement EOF ;

statement
    : createKeyspace | use | createFamily | alterFamily | createView | createQuery | drop
    | createEntity | expect
    | insert | update | delete | select | copy | execute | explain | describe
    | begin | commit | rollback
    ;

// Schema

createKeyspace : CREATE KEYSPACE ifNotExists? name ;
use            : USE name ;
createFamily   : CREATE SUPER? COLUMN FAMILY ifNotExists? reference was* clauses settings? ;
was            : WAS reference ;
alterFamily    : ALTER SUPER? COLUMN FAMILY reference alteration ;
alteration
    : ADD added=entry | ALTER changed=entry | DROP dropped=own | RENAME (renamed=own TO name | TO reference)
    | settings | AS clauses settings?
    ;
createView
    : CREATE (UNIQUE? VIEW ifNotExists? view=reference (FROM family=reference clauses | clauses? AS select)
      | OR REPLACE UNIQUE? VIEW view=reference clauses? AS select)
    ;
createQuery    : CREATE QUERY ifNotExists? reference AS (select | insert | update | delete) ;
drop           : DROP (KEYSPACE ifExists? name | (SUPER? COLUMN FAMILY | VIEW | QUERY) ifExists? reference) ;

own            : name ;

ifNotExists : IF NOT EXISTS ;
ifExists    : IF EXISTS ;

// One form of entry serves every clause, so that a misplaced word gets its own explanation.
clauses  : '(' clause (',' clause)* ','? ')' ;
clause   : kind=(KEY | SUPERCOLUMN | COLUMN | VALUE) '(' (entry (',' entry)* ','?)? ')' ;
entry    : ELLIPSIS | declared=name ('(' bucketed=name ')' | typeName? modifier*) ;
modifier : ASC | DESC | NOT? NULL | DEFAULT literal | COLLATE (STRING | name) | WAS name ;
typeName : (IDENTIFIER | SET) '<' typeName (',' typeName)* '>' | IDENTIFIER | QUOTED_IDENTIFIER | INTERVAL | TIMESTAMP ;
settings : WITH setting (AND setting)* ;
setting  : (name | NULL) '=' literal ;

// Modeling

createEntity : CREATE ENTITY reference clauses (REFERENCES link (',' link)* ','?)? settings? ;
link         : reference (AS role=name)? ('(' names ')')? ;
expect       : EXPECT reference (facts | unique | horizon)+ ;
facts        : '(' fact (',' fact)* ','? ')' ;
fact         : kind=(RECORDS | CALLS) amount | field measure+ ;
measure      : kind=(DISTINCT | LARGEST) amount | kind=(BYTES | ELEMENTS) NUMBER ;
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
copy
    : COPY (reference ('(' names ')')? (FROM (STRING | STDIN) | TO (STRING | STDOUT)) | subquery TO (STRING | STDOUT))
      settings?
    ;
execute    : EXECUTE reference row? ;
explain    : EXPLAIN (select | execute) ;
describe   : DESCRIBE (reference | file)? ;
begin      : BEGIN TRANSACTION? (READ ONLY)? ;
commit     : COMMIT TRANSACTION? ;
rollback   : ROLLBACK TRANSACTION? ;

// SELECT

select
    : (WITH common (',' common)*)? term (setOperator term)* orderBy?
      (PER ROW perRow=limit)? (around | total=limit? (OFFSET offset=count)?) (ALLOW FILTERING)?
    ;
term
    : SELECT (DISTINCT | ALL)? selector (',' selector)* (FROM joined (',' joined)*)? where?
      (GROUP BY expressions)? (HAVING having=expression)?
    | subquery
    ;
subquery    : '(' select ')' ;
common      : name ('(' names ')')? AS subquery ;
setOperator : kind=(UNION | INTERSECT | EXCEPT) (ALL | DISTINCT)? ;
selector    : (qualifier=name '.')? '*' | expression alias? ;
joined      : source join* ;
source
    : (reference | file) alias?
    | (subquery | UNNEST '(' expression ')') (alias ('(' names ')')?)?
    | '(' joined ')'
    ;
file        : STRING settings? ;
alias       : AS name | bareAlias ;
join
    : CROSS JOIN source
    | (INNER | side=(LEFT | RIGHT | FULL) OUTER?)? JOIN source (USING '(' names ')' | ON expression)
    ;
where     : WHERE expression ;
orderBy   : ORDER BY ordering (',' ordering)* ;
ordering  : expression (ASC | DESC)? (NULLS (FIRST | LAST))? ;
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
    | IS NOT? (NULL | TRUE | FALSE | DISTINCT FROM value)
    | NOT? (BETWEEN value AND value | (LIKE | ILIKE) value (ESCAPE value)? | CONTAINS KEY? value)
    | NOT? IN (parameter | subquery | '(' (expressions ','?)? ')')
    ;
value  : factor (('+' | '-' | '*' | '/' | '%' | '||') factor)* ;
factor
    : ('-' | '+')*
      (NUMBER | plain | typed | choice | cast | invocation | field | EXISTS? subquery | '(' expressions ')')
      ('[' expression ']')*
    ;
typed  : (IDENTIFIER | TIMESTAMP) STRING | INTERVAL STRING unit=IDENTIFIER? ;
choice : CASE expression? (WHEN expression THEN expression)+ (ELSE expression)? END ;
cast   : CAST '(' expression AS typeName IDENTIFIER? ('(' NUMBER (',' NUMBER)? ')')? ')' ;
invocation
    : function=(IDENTIFIER | TTL | LEFT | RIGHT | REPLACE) '(' arguments? ')'
      (WITHIN GROUP '(' orderBy ')')? (FILTER '(' where ')')? (OVER window)?
    ;
// The last two are the forms of extract and substring, and of position.
arguments : '*' | (DISTINCT | ALL)? expressions orderBy? | value FROM value (FOR value)? | value IN value ;
window    : '(' (PARTITION BY expressions)? orderBy? ((ROWS | RANGE) (BETWEEN edge AND edge | edge))? ')' ;
edge      : (UNBOUNDED | NUMBER) (PRECEDING | FOLLOWING) | CURRENT ROW ;

parameter : '?' | ':' name ;
literal   : ('-' | '+')? NUMBER | function=name '(' ')' | plain ;
plain
    : STRING | HEX | UUID | TRUE | FALSE | NULL | parameter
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
    | ADD | ALL | ALLOW | ALTER | AND | AS | ASC | BEGIN | BETWEEN | BY | BYTES | CALLS | CASE | CAST | COLLATE | COLUMN | COMMIT
    | CONFLICT | CONTAINS | COPY | CREATE | CROSS | CURRENT | DEFAULT | DELETE | DESC | DESCRIBE
    | DISTINCT | DO | DROP | EACH | ELEMENTS | ELSE | END | ENTITY | ESCAPE | EXCEPT | EXECUTE | EXISTS | EXPECT
    | EXPLAIN | FAMILY | FILTER | FILTERING | FIRST | FOLLOWING | FOR | FULL | GROUP | HAVING | IF
    | ILIKE | IN | INNER | INSERT | INTERSECT | INTERVAL | INTO | IS | JOIN | KEY | KEYSPACE | LARGEST | LAST | LEFT
    | LIKE | LIMIT | NOT | NOTHING | NULLS | OF | OFFSET | ON | ONLY | OR | ORDER | OUTER | OVER | PARTITION | PER
    | PRECEDING | QUERY | RANGE | READ | RECORDS | REFERENCES | RENAME | REPLACE | RIGHT | ROLLBACK | ROW | ROWS | SET | SIDE
    | STDIN | STDOUT | SUPER | SUPERCOLUMN | THEN | TIES | TIMESTAMP | TO | TRANSACTION | TTL
    | UNBOUNDED | UNION | UNIQUE | UNNEST | UPDATE | USE | USING | VALUE | VALUES | VIEW | WAS | WHEN
    | WITH | WITHIN
    ;

// An alias needs AS before a keyword that could go on with the statement.
bareAlias
    : IDENTIFIER | QUOTED_IDENTIFIER
    | ADD | ALL | ALTER | BYTES | CALLS | CAST | COLUMN | CURRENT | ELEMENTS | ENTITY | FAMILY | FILTER | FIRST | FOLLOWING | INTERVAL
    | KEY | KEYSPACE | LARGEST | LAST | NULLS | ONLY | PARTITION | PRECEDING | QUERY | RANGE | READ | RECORDS | RENAME | REPLACE | ROW | ROWS
    | SIDE | TIES | TIMESTAMP | TRANSACTION | TTL | UNBOUNDED | UNNEST | VALUE | VIEW | WAS
    ;

ADD : 'ADD' ;
ALL : 'ALL' ;
ALLOW : 'ALLOW' ;
ALTER : 'ALTER' ;
AND : 'AND' ;
AS : 'AS' ;
ASC : 'ASC' ;
BEGIN : 'BEGIN' ;
BETWEEN : 'BETWEEN' ;
BY : 'BY' ;
BYTES : 'BYTES' ;
CALLS : 'CALLS' ;
CASE : 'CASE' ;
CAST : 'CAST' ;
COLLATE : 'COLLATE' ;
COLUMN : 'COLUMN' ;
COMMIT : 'COMMIT' ;
CONFLICT : 'CONFLICT' ;
CONTAINS : 'CONTAINS' ;
COPY : 'COPY' ;
CREATE : 'CREATE' ;
CROSS : 'CROSS' ;
CURRENT : 'CURRENT' ;
DEFAULT : 'DEFAULT' ;
DELETE : 'DELETE' ;
DESC : 'DESC' ;
DESCRIBE : 'DESCRIBE' ;
DISTINCT : 'DISTINCT' ;
DO : 'DO' ;
DROP : 'DROP' ;
EACH : 'EACH' ;
ELEMENTS : 'ELEMENTS' ;
ELSE : 'ELSE' ;
END : 'END' ;
ENTITY : 'ENTITY' ;
ESCAPE : 'ESCAPE' ;
EXCEPT : 'EXCEPT' ;
EXECUTE : 'EXECUTE' ;
EXISTS : 'EXISTS' ;
EXPECT : 'EXPECT' ;
EXPLAIN : 'EXPLAIN' ;
FALSE : 'FALSE' ;
FAMILY : 'FAMILY' ;
FILTER : 'FILTER' ;
FILTERING : 'FILTERING' ;
FIRST : 'FIRST' ;
FOLLOWING : 'FOLLOWING' ;
FOR : 'FOR' ;
FROM : 'FROM' ;
FULL : 'FULL' ;
GROUP : 'GROUP' ;
HAVING : 'HAVING' ;
IF : 'IF' ;
ILIKE : 'ILIKE' ;
IN : 'IN' ;
INNER : 'INNER' ;
INSERT : 'INSERT' ;
INTERSECT : 'INTERSECT' ;
INTERVAL : 'INTERVAL' ;
INTO : 'INTO' ;
IS : 'IS' ;
JOIN : 'JOIN' ;
KEY : 'KEY' ;
KEYSPACE : 'KEYSPACE' ;
LARGEST : 'LARGEST' ;
LAST : 'LAST' ;
LEFT : 'LEFT' ;
LIKE : 'LIKE' ;
LIMIT : 'LIMIT' ;
NOT : 'NOT' ;
NOTHING : 'NOTHING' ;
NULL : 'NULL' ;
NULLS : 'NULLS' ;
OF : 'OF' ;
OFFSET : 'OFFSET' ;
ON : 'ON' ;
ONLY : 'ONLY' ;
OR : 'OR' ;
ORDER : 'ORDER' ;
OUTER : 'OUTER' ;
OVER : 'OVER' ;
PARTITION : 'PARTITION' ;
PER : 'PER' ;
PRECEDING : 'PRECEDING' ;
QUERY : 'QUERY' ;
RANGE : 'RANGE' ;
READ : 'READ' ;
RECORDS : 'RECORDS' ;
REFERENCES : 'REFERENCES' ;
RENAME : 'RENAME' ;
REPLACE : 'REPLACE' ;
RIGHT : 'RIGHT' ;
ROLLBACK : 'ROLLBACK' ;
ROW : 'ROW' ;
ROWS : 'ROWS' ;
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
UNBOUNDED : 'UNBOUNDED' ;
UNION : 'UNION' ;
UNIQUE : 'UNIQUE' ;
UNNEST : 'UNNEST' ;
UPDATE : 'UPDATE' ;
USE : 'USE' ;
USING : 'USING' ;
VALUE : 'VALUE' ;
VALUES : 'VALUES' ;
VIEW : 'VIEW' ;
WAS : 'WAS' ;
WHEN : 'WHEN' ;
WHERE : 'WHERE' ;
WITH : 'WITH' ;
WITHIN : 'WITHIN' ;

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
