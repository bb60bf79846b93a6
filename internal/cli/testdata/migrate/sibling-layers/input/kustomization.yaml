resources:
  - classes
  - pools
