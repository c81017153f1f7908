# TIMIT's 61 labels as the 48 classes that are modelled (Lee and Hon, 1989).
# Labels that are not listed stay as they are.
for: [aa, ae, ah, ao, aw, ax, ax-h, axr, ay, b, bcl, ch, d, dcl, dh, dx, eh, el, em, en, eng, epi,
  er, ey, f, g, gcl, "h#", hh, hv, ih, ix, iy, jh, k, kcl, l, m, n, ng, nx, ow, oy, p, pau, pcl, q,
  r, s, sh, t, tcl, th, uh, uw, ux, v, w, y, z, zh]
ax-h: ax
axr: er
hv: hh
em: m
nx: n
eng: ng
ux: uw
pcl: cl
tcl: cl
kcl: cl
bcl: vcl
dcl: vcl
gcl: vcl
"h#": sil
pau: sil
"": sil
q: null
