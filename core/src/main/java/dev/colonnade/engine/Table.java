package dev.colonnade.engine;

import dev.colonnade.schema.FamilySchema;

/**
 * The cells of one family or view.
 *
 * @param id positive, and never used again for another table of the store
 * @param derived whether this is a view. Its writes come in order, so each simply replaces what is
 *     there, and its deletes need no tombstones.
 */
public record Table(int id, FamilySchema schema, boolean derived) {}
