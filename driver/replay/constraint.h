/* constraint.h - which nodes an sbatch --constraint leaves open. */
#pragma once

#include <stdbool.h>

/*
 * features ends with NULL. Brackets are read as parentheses. A constraint that
 * counts nodes, such as [a*2&b*4], allows a node with any feature it names.
 */
bool constraint_allows(const char *constraint, const char *const *features);
