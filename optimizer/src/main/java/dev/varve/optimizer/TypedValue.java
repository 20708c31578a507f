package dev.varve.optimizer;

import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;

/** A value with its type, as a variable holds it. */
public record TypedValue(Value value, DataType type) {}
