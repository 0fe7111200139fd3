# Two shops, each with three machines in its back room.
edge:
  versions: [1.12.0]
  zones:
    - name: europe-west2-edge-leeds
      machines: [{ name: leeds-1 }, { name: leeds-2 }, { name: leeds-3 }]
    - name: europe-west2-edge-york
      machines: [{ name: york-1 }, { name: york-2 }, { name: york-3 }]
