zone: comma
