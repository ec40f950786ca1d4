// The second side has the published fix. Only `traversal_stack` has a choice of first side.
#ifdef SECOND_SIDE
#define BY_HAND
#else
#define ALL_LDS
#endif
