- hosts: all
  tasks: {{ oops
