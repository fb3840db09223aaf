/* -DSCALE=N makes a sample run N times longer. It always ends a product, so the tests can shorten
   a run with -DSCALE=1/20. */
#pragma once
#ifndef SCALE
#define SCALE 1
#endif
