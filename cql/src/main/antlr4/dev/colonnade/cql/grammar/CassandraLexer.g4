// The words of CQL and, in the mode CLI, of cassandra-cli.
//
// There are no keywords: a table lookup finds those of CqlParser, which is quicker to start than
// a hundred rules. Every character belongs to some token, and no rule scans far only to fail.
lexer grammar CassandraLexer;

options { caseInsensitive = true; }

UUID   : HEX4 HEX4 '-' HEX4 '-' HEX4 '-' HEX4 '-' HEX4 HEX4 HEX4 ;
HEX    : '0X' [0-9A-F]* ;
NUMBER : '-'? [0-9]+ ('.' [0-9]+ | '.' {_input.LA(1) != '.'}?)? ('E' [+-]? [0-9]+)? ;
WORD   : [A-Z_] [A-Z0-9_]* ;
STRING : '\'' (~'\'' | '\'\'')* '\'' | '$$' DOLLAR_TEXT '$$' ;

PLACEHOLDER
    : '$' '{' ~[}\n]* '}'? | '$(' NAME ')' | '$' WORD | '#{' NAME '}' | '@' NAME '@'
    | '{{' [ .$-]* [A-Z_] [A-Z0-9_. |-]* '}}' | '{%' | '<%'
    | '%' ([0-9]+ '$' | '(' NAME ')')? [SDV] | '%' NAME '%'
    | '"${' NAME '}"' | '"{{' ' '* NAME ' '* '}}"'
    ;

QUOTED_NAME : '"' (~["\n] | '""')* '"' ;

SPACE   : [ \t\r\n]+ -> skip ;
COMMENT : (('--' | '//') ~'\n'* | '/*' COMMENT_TEXT '*'+ '/') ;

// Cassandra refuses these, which come with text from a web page or a word processor.
ODD_SPACE : [\p{White_Space}\uFEFF] ;

UNCLOSED_STRING  : ('\'' (~'\'' | '\'\'')* | '$$' DOLLAR_TEXT '$'?) EOF ;
UNCLOSED_NAME    : '"' (~["\n] | '""')* ;
UNCLOSED_COMMENT : '/*' COMMENT_TEXT '*'* EOF ;

DURATION : '-'? (([0-9]+ ([YWDHMS] | 'MO' | [MUN\u00B5] 'S'))+ | ISO_DURATION) ;

LPAREN : '(' ;  RPAREN : ')' ;  LBRACKET : '[' ;  RBRACKET : ']' ;  LBRACE : '{' ;  RBRACE : '}' ;
COMMA  : ',' ;  DOT    : '.' ;  RANGE    : '..' ; COLON    : ':' ;  SEMI   : ';' ;  QMARK  : '?' ;
EQ     : '=' ;  NE     : '!=' ; LT       : '<' ;  LE       : '<=' ; GT     : '>' ;  GE     : '>=' ;
PLUS   : '+' ;  MINUS  : '-' ;  STAR     : '*' ;  SLASH    : '/' ;  MOD    : '%' ;
PLUS_EQ : '+=' ;  MINUS_EQ : '-=' ;

SYMBOL : . ;

fragment HEX4         : [0-9A-F] [0-9A-F] [0-9A-F] [0-9A-F] ;
fragment TWO          : [0-9] [0-9] ;
fragment ISO_DURATION options { caseInsensitive = false; }
                      : 'P' TWO TWO '-' TWO '-' TWO 'T' TWO ':' TWO ':' TWO ;
fragment NAME         : [A-Z_.] [A-Z0-9_.]* ;
fragment DOLLAR_TEXT  : (~'$' | '$' ~'$')* ;
fragment COMMENT_TEXT : (~'*' | '*'+ ~[*/])* ;

mode CLI;

// A bare word may be a number or the name of a class.
CLI_WORD        : [A-Z0-9_]+ ([.-] [A-Z0-9_]+)* -> type(WORD) ;
CLI_STRING      : ('\'' CLI_TEXT '\'' | '"' ~["\n]* '"') -> type(STRING) ;
CLI_PLACEHOLDER : PLACEHOLDER -> type(PLACEHOLDER) ;
CLI_SPACE       : (SPACE | ODD_SPACE | COMMENT | '#' ~'\n'*) -> skip ;

CLI_UNCLOSED_STRING  : '\'' CLI_TEXT '\\'? EOF -> type(UNCLOSED_STRING) ;
CLI_UNCLOSED_COMMENT : UNCLOSED_COMMENT -> type(UNCLOSED_COMMENT) ;

CLI_SYMBOL : . -> type(SYMBOL) ;

fragment CLI_TEXT : (~['\\] | '\\' .)* ;
