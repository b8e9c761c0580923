// Notices target tasks when they are made, which can be long before they run.
#pragma once

namespace ompxray {

/// OMPT's task-create event, which comes once a task has its data.
void taskSubmitted();

} // namespace ompxray
