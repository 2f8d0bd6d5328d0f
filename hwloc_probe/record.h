/* record.h - one node's hardware, as JSON. */
#pragma once

#include <hwloc.h>
#include <json-c/json.h>

/* Describe a loaded topology. Release the record with json_object_put(). */
json_object *record_create(hwloc_topology_t topology);
