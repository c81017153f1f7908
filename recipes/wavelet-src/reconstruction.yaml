description: What the choices that the paper leaves open are worth
extends: wavelet-src/frames
name: src
variants:
  src, no unit-power: {features.unit-power: null}
  src, no loudness weight: {features.wp-erb.loudness: false}
  src, standardised: {classifier.src.scale: true}
  src, no unit length: {classifier.src.unit_length: false}
  knn: {classifier: {knn: {k: 80}}}
  knn, no unit-power: {classifier: {knn: {k: 80}}, features.unit-power: null}
  knn, no loudness weight: {classifier: {knn: {k: 80}}, features.wp-erb.loudness: false}
  knn, standardised: {classifier: {knn: {k: 80, scale: true}}}
