CREATE TABLE vet.visits (pet text, id timeuuid, reason text, PRIMARY KEY (pet, id));
SELECT reason FROM vet.visits WHERE pet = ?;
