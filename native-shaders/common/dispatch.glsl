// dispatch() in app/gpu/pipeline.ts folds a long dispatch into rows, and may round it up.
uint groupIndex() {
  return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}
