title: Asleep, the tree's radio takes a fiftieth of what the gate's does
on: sim
steps:
  - wait: 1min
  - { energy: gate, of: [listening], over: 1800mJ }
  - { energy: tree, of: [listening], under: 36mJ }
