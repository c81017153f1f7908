description: What the headline accuracy rests on, with one choice reversed in each row
extends: hmm-front-ends
name: as shipped
published: null
variants:
  no c0: {features.plp.c0: false}
  no silence tokens: {items: {segments: {silence: false}}}
  neither: {features.plp.c0: false, items: {segments: {silence: false}}}
  whole phones in CBKLT: {features.cbklt.pieces: 1}
  whole phones, equal widths: {features.cbklt.pieces: 1, features.deltas.width: 2}
  no CBKLT: {features.cbklt: null}
