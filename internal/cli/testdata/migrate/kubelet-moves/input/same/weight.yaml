-   op:   add   # spaced by hand
    path: "/spec/weight"
    value: 7
