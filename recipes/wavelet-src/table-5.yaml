description: SRC's hit rate between voiced (v) and unvoiced (u) phones
extends: wavelet-src/frames
name: true voicing
metrics:
  - frame-detection: {by_type: true}
published: {frame_hit_rate_vv: 0.8434, frame_hit_rate_uv: 0.8169, frame_hit_rate_uu: 0.6773}
variants:
  voicing as printed:  # the paper's Table 1 swaps the fricatives, and calls jh and dx unvoiced
    items.boundary-frames.unvoiced: [p, t, k, dx, q, jh, ch, z, zh, v, dh]
    published: {frame_hit_rate_vv: 0.8434, frame_hit_rate_uv: 0.8169, frame_hit_rate_uu: 0.6773}
