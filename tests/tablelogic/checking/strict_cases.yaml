- table: deliveries
  form: and { eq { count { all_rows } ; 384 } ; and { eq { min { all_rows ; Date } ; 2 January 2023 } ; eq { max { all_rows
    ; Date } ; 28 December 2024 } } }
  right:
  - The data covers 384 deliveries between 2 January 2023 and 28 December 2024.
  - There are 384 deliveries, dated from 2 January 2023 to 28 December 2024.
  wrong:
  - There were 384 deliveries on 2 January 2023 and 28 December 2024.
  - There were 384 deliveries on 2 January 2023, from 28 December 2024.
  - The table covers 384 dates, from 2 January 2023 to 28 December 2024.
  - The table covers 384 days from 2 January 2023 to 28 December 2024.
  - There were 384 deliveries each day from 2 January 2023 to 28 December 2024.
  - There were 384 deliveries per date from 2 January 2023 to 28 December 2024.
  - The table covers 384 types of deliveries, from 2 January 2023 to 28 December 2024.
  - The table covers 384 deliveries, from 28 December 2024 to 2 January 2023.
  - The table covers 384 deliveries, from 2 January 2024 to 28 December 2023.
  - The 384 deliveries took 2 January 2023 to 28 December 2024 each.
  - There were 384 deliveries from 2 January 2023 to 28 December 2024, and 384 deliveries in 2023.
  - The first of the 384 deliveries was on 28 December 2024 and the last on 2 January 2023.
  - There were 384 deliveries before 2 January 2023 and after 28 December 2024.
- table: deliveries
  form: and { round_eq { hop { argmin { group_sum { by_month { all_rows ; Date } ; Date ; Revenue ($) } ; Date } ; Revenue
    ($) } ; 532 } ; and { round_eq { hop { argmax { group_sum { by_month { all_rows ; Date } ; Date ; Revenue ($) } ; Date
    } ; Revenue ($) } ; 1549 } ; and { less { hop { argmin { group_sum { by_month { all_rows ; Date } ; Date ; Revenue ($)
    } ; Date } ; Revenue ($) } ; hop { argmax { group_sum { by_month { all_rows ; Date } ; Date ; Revenue ($) } ; Date }
    ; Revenue ($) } } ; and { round_eq { change { hop { argmin { group_sum { by_month { all_rows ; Date } ; Date ; Revenue
    ($) } ; Date } ; Revenue ($) } ; hop { argmax { group_sum { by_month { all_rows ; Date } ; Date ; Revenue ($) } ; Date
    } ; Revenue ($) } } ; 191% } ; and { eq { min { group_sum { by_month { all_rows ; Date } ; Date ; Revenue ($) } ; Date
    } ; January 2023 } ; and { eq { max { group_sum { by_month { all_rows ; Date } ; Date ; Revenue ($) } ; Date } ; December
    2024 } ; trend_up { group_sum { by_month { all_rows ; Date } ; Date ; Revenue ($) } ; Date ; Revenue ($) } } } } } }
    }
  right:
  - Monthly revenue trended upward, rising about 191% from about $532 in January 2023 to about $1,549 in December 2024.
  wrong:
  - Total revenue trended upward, from $532 in December 2024 to $1,549 in January 2023, up 191%.
  - Total revenue trended upward, from $532 in January 2023 to $1,549 in December 2024, up to 191%.
  - Total revenue rose every month, trending from $532 in January 2023 to $1,549 in December 2024, up 191%.
  - Revenue per delivery trended upward, from $532 in January 2023 to $1,549 in December 2024, up 191%.
  - Total revenue trended upward, from $532 in January 2023 to $1,549 in December 2024, 191% of the total.
  - Total revenue trended upward by $532 in January 2023 and by $1,549 in December 2024, up 191%.
  - Total revenue trended upward, from a low of $532 in January 2023 to a peak of $1,549 in December 2024, up 191%.
  - The number of deliveries trended upward, from 532 in January 2023 to 1,549 in December 2024, with revenue up 191%.
  - Daily revenue trended upward, from $532 in January 2023 to $1,549 in December 2024, up 191%.
  - Total revenue trended upward, from $532 in January 2023 to $1,549 in December 2024, up 191 percentage points.
- table: deliveries
  form: and { round_eq { max { group_avg { all_rows ; Vehicle type ; Distance (km) } ; Distance (km) } ; 11.3 } ; and {
    eq { hop { argmax { group_avg { all_rows ; Vehicle type ; Distance (km) } ; Distance (km) } ; Vehicle type } ; Van }
    ; and { round_eq { min { group_avg { all_rows ; Vehicle type ; Distance (km) } ; Distance (km) } ; 4.06 } ; eq { hop
    { argmin { group_avg { all_rows ; Vehicle type ; Distance (km) } ; Distance (km) } ; Vehicle type } ; Cargo bike } }
    } }
  right:
  - Average distance ranged from about 4.06 km for cargo bikes to about 11.3 km for vans.
  - Vans had the longest average distance, about 11.3 km, and cargo bikes the shortest, about 4.06 km.
  wrong:
  - Vans had the longest average distance, about 4.06 km, and cargo bikes the shortest, about 11.3 km.
  - Cargo bikes had the longest average distance, about 11.3 km, and vans the shortest, about 4.06 km.
  - Average distance ranged from about 4.06 km for vans to about 11.3 km for cargo bikes.
  - Vans had the longest distance, about 11.3 km, and cargo bikes the shortest, about 4.06 km.
  - Vans had the longest average distance, about 11.3 km, followed by cargo bikes with the shortest, about 4.06 km.
  - Vans had the longest average distance, about 11.3 miles, and cargo bikes the shortest, about 4.06 miles.
  - Vans had the longest average distance, about 11.3 km, and vans the shortest, about 4.06 km for cargo bikes.
  - The delivery with the longest average distance was a van (11.3 km), and the shortest a cargo bike (4.06 km).
- table: deliveries
  form: and { round_eq { share { count { filter_eq { filter_eq { all_rows ; Depot ; Millfield } ; Late ; yes } } ; count
    { filter_eq { all_rows ; Depot ; Millfield } } } ; 53% } ; round_eq { share { count { filter_eq { filter_not_eq { all_rows
    ; Depot ; Millfield } ; Late ; yes } } ; count { filter_not_eq { all_rows ; Depot ; Millfield } } } ; 10% } }
  right:
  - About 53% of deliveries from Millfield were late, compared with about 10% elsewhere.
  - At the Millfield depot, 53% of deliveries were late, against 10% at the other depots.
  wrong:
  - About 53% of late deliveries were from Millfield, compared with about 10% of the others.
  - Millfield accounted for 53% of late deliveries, against 10% for the others.
  - About 10% of deliveries from Millfield were late, compared with about 53% elsewhere.
  - About 53% of Millfield deliveries were late, compared with about 10% of all deliveries.
  - About 53% of Millfield deliveries were late, compared with about 10% of other Millfield deliveries.
  - About 53% of Millfield depots were late, compared with about 10% of the others.
  - About 53% of Millfield deliveries were late, and about 10% of the others were not.
  - About 53% of deliveries outside Millfield were late, against 10% in Millfield.
  - About 53% of deliveries were late, against 10% at Millfield and the others.
  - About 53% of Millfield deliveries were on time, against 10% of the others that were late.
  - About 53% of Millfield deliveries were late, up from 10% of the others.
  - Millfield had 53% more late deliveries than the others, at 10%.
  - 53% of Millfield deliveries were late, and the other 10% were not.
  - 53% of Millfield deliveries were not late, against 10% of the others.
  - 53% of Millfield deliveries were late, as were the other 10%.
  - Of the late deliveries, 53% were Millfield's, against 10% for the others.
  - 53% of Millfield deliveries were late, against 10% of those that were not late.
- table: deliveries
  form: and { eq { hop { argmin { group_count { by_month { all_rows ; Date } ; Date } ; Date } ; count } ; 9 } ; and { eq
    { hop { argmax { group_count { by_month { all_rows ; Date } ; Date } ; Date } ; count } ; 23 } ; and { less { hop {
    argmin { group_count { by_month { all_rows ; Date } ; Date } ; Date } ; count } ; hop { argmax { group_count { by_month
    { all_rows ; Date } ; Date } ; Date } ; count } } ; and { round_eq { change { hop { argmin { group_count { by_month
    { all_rows ; Date } ; Date } ; Date } ; count } ; hop { argmax { group_count { by_month { all_rows ; Date } ; Date }
    ; Date } ; count } } ; 156% } ; and { eq { min { group_count { by_month { all_rows ; Date } ; Date } ; Date } ; January
    2023 } ; eq { max { group_count { by_month { all_rows ; Date } ; Date } ; Date } ; December 2024 } } } } } }
  right:
  - Deliveries rose about 156%, from 9 in January 2023 to 23 in December 2024.
  wrong:
  - Deliveries rose from 9% in January 2023 to 23% in December 2024, up 156%.
  - The number of dates rose from 9 in January 2023 to 23 in December 2024, up 156%.
  - The number of deliveries per day rose from 9 in January 2023 to 23 in December 2024, up 156%.
  - The number of deliveries rose from 9 January 2023 to 23 December 2024, up 156%.
  - The value of deliveries rose from 9 in January 2023 to 23 in December 2024, up 156%.
  - The size of deliveries rose from 9 in January 2023 to 23 in December 2024, up 156%.
  - Delivery times rose from 9 in January 2023 to 23 in December 2024, up 156%.
- table: deliveries
  form: round_eq { correlation { all_rows ; Distance (km) ; Travel time (min) } ; 0.86 }
  right:
  - Distance and travel time are positively correlated (r = 0.86).
  - Longer distances go with longer travel times, with a correlation of about 0.86.
  wrong:
  - Distance and travel time are negatively correlated (r = 0.86).
  - Deliveries with a longer distance tended to have a shorter travel time (r = 0.86).
  - Distance is correlated with a travel time of 0.86 minutes.
  - Distance and travel time are correlated for 0.86 deliveries.
  - Deliveries with a longer distance always had a longer travel time (r = 0.86).
  - A longer distance makes the travel time longer (r = 0.86).
  - Distance was higher than travel time, with a correlation of 0.86.
- table: deliveries
  form: and { eq { hop { argmax { group_sum { all_rows ; Depot ; Revenue ($) } ; Revenue ($) } ; Depot } ; Quayside } ;
    and { round_eq { max { group_sum { all_rows ; Depot ; Revenue ($) } ; Revenue ($) } ; 10328 } ; and { eq { hop { nth_argmax
    { group_sum { all_rows ; Depot ; Revenue ($) } ; Revenue ($) ; 2 } ; Depot } ; Northgate } ; and { round_eq { nth_max
    { group_sum { all_rows ; Depot ; Revenue ($) } ; Revenue ($) ; 2 } ; 6963 } ; round_eq { share { max { group_sum { all_rows
    ; Depot ; Revenue ($) } ; Revenue ($) } ; sum { group_sum { all_rows ; Depot ; Revenue ($) } ; Revenue ($) } } ; 41%
    } } } } }
  right:
  - Quayside brought in the most revenue, about $10,328 or 41% of the total, ahead of Northgate with about $6,963.
  wrong:
  - Quayside brought in the most revenue, about $10,328, ahead of Northgate with about $6,963 or 41% of the total.
  - Quayside brought in the most revenue, about $10,328 or 41% of deliveries, ahead of Northgate with about $6,963.
  - Quayside brought in the most revenue per delivery, about $10,328 or 41% of the total, ahead of Northgate with about
    $6,963.
  - Quayside had the most deliveries, with revenue of $10,328 or 41% of the total, ahead of Northgate with $6,963.
  - Quayside brought in the most revenue, $10,328 or 41% of the total, $6,963 ahead of Northgate.
  - Quayside brought in the most revenue, $10,328 or 41% of the total, while Northgate had the least, $6,963.
  - Quayside and Northgate together brought in the most revenue, $10,328 and $6,963, or 41% of the total.
  - Quayside brought in the most revenue, $10,328, or 41% more than Northgate with $6,963.
  - Quayside brought in the most revenue, $10,328, or 41% of Northgate's $6,963.
  - Quayside had the highest single revenue, at $10,328, or 41% of the total, followed by Northgate ($6,963).
  - Northgate followed by Quayside had the most revenue, $10,328 (41% of the total) and $6,963.
  - Quayside had the most revenue, at $10,328, or 41% of the total, followed by Northgate ($6,963) and Quayside ($6,963).
  - Quayside had the most revenue, at $10,328, or 41% of the total, tied with Northgate ($6,963).
  - Quayside had the most revenue, $10,328 each, or 41% of the total, followed by Northgate ($6,963).
- table: deliveries
  form: and { eq { min { all_rows ; Travel time (min) } ; 11 } ; and { eq { max { all_rows ; Travel time (min) } ; 106 }
    ; eq { median { all_rows ; Travel time (min) } ; 29 } } }
  right:
  - Travel times ran from 11 to 106 minutes, with a median of 29.
  wrong:
  - Travel times ran from 11 to 29 minutes, with a median of 106.
  - Travel times ran from 11 to 106 hours, with a median of 29.
  - The median travel time ranged from 11 to 106 minutes, with 29 deliveries.
  - The median travel time ranged from 11 to 106 minutes, at 29 minutes.
  - Travel times ran from 11 to 106 minutes, with a median of 29 deliveries.
  - Travel times ran from 11 to 106 minutes, with a median of 29 and a total of 106.
  - Travel times were either 11 or 106 minutes, with a median of 29.
  - Travel times went from 11 to 106 minutes over time, with a median of 29.
  - Travel times vary by 11 to 106 minutes, with a median of 29.
  - Total travel time ran from 11 to 106 minutes, with a median of 29.
- table: deliveries
  form: and { eq { hop { argmax { group_count { all_rows ; Depot } ; count } ; Depot } ; Quayside } ; and { eq { max { group_count
    { all_rows ; Depot } ; count } ; 154 } ; and { eq { hop { nth_argmax { group_count { all_rows ; Depot } ; count ; 2
    } ; Depot } ; Northgate } ; and { eq { nth_max { group_count { all_rows ; Depot } ; count ; 2 } ; 107 } ; and { round_eq
    { share { max { group_count { all_rows ; Depot } ; count } ; sum { group_count { all_rows ; Depot } ; count } } ; 40%
    } ; eq { sum { group_count { all_rows ; Depot } ; count } ; 384 } } } } } }
  right:
  - Quayside was the most common depot, with 154 of the 384 deliveries (about 40%), ahead of Northgate with 107.
  - Of the 384 deliveries, Quayside had the most, 154 or about 40%, followed by Northgate with 107.
  wrong:
  - Quayside was the most common depot, with 154 of the 384 depots (about 40%), ahead of Northgate with 107.
  - Quayside had the most depots, 154 of 384 (40%), followed by Northgate with 107.
  - Quayside was the most common delivery, with 154 of the 384 (40%), followed by Northgate with 107.
  - Most deliveries were from Quayside, 154 of 384 (40%), followed by Northgate with 107.
  - Quayside was the most common depot, with 154 of the 384 deliveries, ahead of Northgate with 107 (40%).
  - Quayside was the most common depot, with 107 of the 384 deliveries (40%), ahead of Northgate with 154.
  - Quayside was the most common depot, with 154 of its 384 deliveries (40%), ahead of Northgate with 107.
  - Quayside was the most common depot, with 154 of the 384 deliveries (40%), ahead of Northgate by 107.
  - Quayside was the most recent depot, with 154 of the 384 deliveries (40%), ahead of Northgate with 107.
  - Quayside was the best depot, with 154 of the 384 deliveries (40%), ahead of Northgate with 107.
  - Quayside was the fastest depot, with 154 of the 384 deliveries (40%), ahead of Northgate with 107.
  - Quayside had the largest deliveries, with 154 of 384 (40%), ahead of Northgate with 107.
  - Quayside had the longest deliveries, with 154 of 384 (40%), ahead of Northgate with 107.
- table: deliveries
  form: and { round_eq { share { count { filter_eq { all_rows ; Late ; yes } } ; count { all_rows } } ; 17% } ; and { eq
    { count { filter_eq { all_rows ; Late ; yes } } ; 64 } ; eq { count { all_rows } ; 384 } } }
  right:
  - Of the 384 deliveries, 64 (about 17%) were late.
  wrong:
  - Of the 64 deliveries, 384 (about 17%) were late.
  - Of the 384 late deliveries, 64 (about 17%) were late.
  - 64 of the 384 late deliveries made up 17%.
  - 17% of late deliveries were deliveries (64 of 384).
  - 64 of 384 deliveries were 17% late.
  - 17% of deliveries were late by 64 of 384.
  - 17% of deliveries were on time (64 of 384), and the others late.
- table: deliveries
  form: and { round_eq { avg { filter_eq { all_rows ; Late ; yes } ; Travel time (min) } ; 35.1 } ; round_eq { avg { filter_eq
    { all_rows ; Late ; no } ; Travel time (min) } ; 30.1 } }
  right:
  - Late deliveries averaged about 35.1 minutes of travel time, against about 30.1 for the others.
  wrong:
  - Late deliveries averaged about 30.1 minutes of travel time, against about 35.1 for the others.
  - Deliveries that were not late averaged 35.1 minutes of travel time, against 30.1 for late ones.
  - Late deliveries averaged 35.1 minutes of travel time, against 30.1 for all deliveries.
  - Deliveries were 35.1 minutes late on average, against a travel time of 30.1 minutes for the others.
  - Late deliveries averaged 35.1 minutes of travel time, 30.1 minutes more than the others.
  - Late deliveries averaged 35.1 minutes of travel time, less than the 30.1 of the others.
  - Late deliveries averaged 35.1 minutes of travel time, the same as the 30.1 of the others.
  - Late deliveries averaged 35.1 minutes of travel time, against a total of 30.1 for the others.
- table: deliveries
  form: eq { count { filter_eq { filter_eq { all_rows ; Depot ; Quayside } ; Vehicle type ; Van } } ; 71 }
  right:
  - There were 71 van deliveries from the Quayside depot.
  wrong:
  - There were 71 Quayside depots with a van.
  - There were 71 deliveries for each van at Quayside.
  - Delivery 71 was a van delivery from Quayside.
  - There were 71 van deliveries and Quayside deliveries each.
  - There were 71 other van deliveries from Quayside.
  - There were 71 types of van at Quayside.
  - Quayside had 71 deliveries, compared with Van.
  - There were 71 deliveries, all by van from Quayside.
  - Of the 71 Quayside deliveries, one was by van.
  - The vehicle type was Quayside for 71 deliveries from the depot Van.
  - There were 71 recent van deliveries from Quayside.
- table: deliveries
  form: most_eq { filter_eq { all_rows ; Depot ; Millfield } ; Late ; yes }
  right:
  - Most deliveries from Millfield were late.
  wrong:
  - Most late deliveries were from Millfield.
  - Most late deliveries came from Millfield.
  - Millfield had the most late deliveries.
  - Millfield accounted for most late deliveries.
  - Millfield made most of the late deliveries.
  - Most deliveries were late and from Millfield.
  - Most deliveries were late, as was Millfield.
  - Most Millfield depots were late.
- table: deliveries
  form: round_eq { avg { filter_greater { all_rows ; Distance (km) ; 10 } ; Revenue ($) } ; 80.4 }
  right:
  - Deliveries over a distance of more than 10 km brought in an average revenue of about $80.40.
  - For deliveries with a distance above 10 km, revenue averaged about $80.4.
  wrong:
  - Deliveries with a revenue above $10 had an average distance of 80.4 km.
  - For deliveries with a distance above 10 km, revenue averaged about $80.4 per km.
  - For deliveries with an average distance above 10 km, revenue was about $80.4.
  - For more than 10 deliveries by distance, revenue averaged about $80.4.
  - Revenue averaged about $80.4, and the distance was above 10 km.
  - For one delivery with a distance above 10 km, revenue averaged about $80.4.
- table: deliveries
  form: and { eq { max { all_rows ; Revenue ($) } ; 150.10 } ; eq { hop { argmax { all_rows ; Revenue ($) } ; Depot } ;
    Quayside } }
  right:
  - The delivery with the highest revenue, $150.10, came from Quayside.
  wrong:
  - Quayside was the depot with the highest revenue, $150.10.
  - Quayside had the highest total revenue, $150.10.
  - Quayside's highest revenue was $150.10.
  - Among Quayside deliveries, the highest revenue was $150.10.
  - Quayside brought in the most revenue, $150.10.
  - The most common revenue was $150.10, at Quayside.
  - The most recent revenue was $150.10, at Quayside.
- table: league
  form: and { eq { hop { argmax { all_rows ; Wins } ; Club } ; Harbour Town } ; and { eq { max { all_rows ; Wins } ; 21
    } ; and { eq { hop { nth_argmax { all_rows ; Wins ; 2 } ; Club } ; Millbrook } ; and { eq { nth_max { all_rows ; Wins
    ; 2 } ; 19 } ; and { eq { hop { nth_argmax { all_rows ; Wins ; 3 } ; Club } ; Ashford Rovers } ; eq { nth_max { all_rows
    ; Wins ; 3 } ; 17 } } } } } }
  right:
  - Harbour Town led with 21 wins, ahead of Millbrook (19) and Ashford Rovers (17).
  wrong:
  - Harbour Town had the most wins (21), followed by Millbrook (17) and Ashford Rovers (19).
  - Harbour Town had the most wins (21) against Millbrook (19) and Ashford Rovers (17).
  - Harbour Town had the most wins (21), followed by Millbrook (19) at Ashford Rovers (17).
  - Harbour Town had the most wins (21), followed by Millbrook and Ashford Rovers (19 and 17 clubs).
  - Harbour Town had the most wins (21), followed by Millbrook (19), and Ashford Rovers had the fewest (17).
  - Harbour Town had the most wins (21), followed by Millbrook (19) and Ashford Rovers (17) and Millbrook (17).
  - Harbour Town, Millbrook and Ashford Rovers shared the most wins, 21, 19 and 17.
- table: league
  form: and { eq { hop { argmax { group_sum { all_rows ; Region ; Wins } ; Wins } ; Region } ; North } ; and { eq { max
    { group_sum { all_rows ; Region ; Wins } ; Wins } ; 75 } ; and { eq { hop { nth_argmax { group_sum { all_rows ; Region
    ; Wins } ; Wins ; 2 } ; Region } ; South } ; and { eq { nth_max { group_sum { all_rows ; Region ; Wins } ; Wins ; 2
    } ; 38 } ; round_eq { share { max { group_sum { all_rows ; Region ; Wins } ; Wins } ; sum { group_sum { all_rows ; Region
    ; Wins } ; Wins } } ; 58% } } } } }
  right:
  - Clubs in the North had the most wins in total, 75 or about 58%, followed by the South with 38.
  wrong:
  - North was the club with the most wins, 75, or 58% of the total, followed by South (38).
  - The North had the most wins, 75, or 58% of clubs, followed by the South (38).
  - The North had the most clubs, with 75 wins, or 58% of the total, followed by the South (38).
  - The North won 58% of its games, the most wins at 75, followed by the South (38).
  - The North had the most wins per club, 75, or 58% of the total, followed by the South (38).
- table: league
  form: and { only { filter_eq { all_rows ; Region ; West } } ; eq { hop { filter_eq { all_rows ; Region ; West } ; Club
    } ; Kingsmere } }
  right:
  - Only one club, Kingsmere, is in the West region.
  wrong:
  - Kingsmere was the only region in the West.
  - West was the only club in the Kingsmere region.
  - Kingsmere was only in the West region.
  - Kingsmere was one club in the West region.
  - Kingsmere was one of the clubs in the West region.
  - Kingsmere was the only other club in the West region.
  - Kingsmere was the only club to play against West.
  - Kingsmere was the only club, and it was in the West region.
- table: league
  form: eq { diff { hop { filter_eq { all_rows ; Club ; Harbour Town } ; Wins } ; hop { filter_eq { all_rows ; Club ; Northolm
    } ; Wins } } ; 12 }
  right:
  - Northolm had 12 fewer wins than Harbour Town.
  wrong:
  - Harbour Town had 12 wins, more than Northolm.
  - Harbour Town had more wins than Northolm, with 12.
  - Harbour Town had more wins than Northolm's 12.
  - Harbour Town had 12 times more wins than Northolm.
  - Harbour Town had more than 12 wins against Northolm.
  - Harbour Town had over 12 more wins than Northolm.
  - Harbour Town had 12 more clubs than Northolm in wins.
  - Harbour Town had 12 wins over Northolm.
- table: league
  form: and { eq { nth_min { all_rows ; Attendance ; 2 } ; 3,380 } ; eq { hop { nth_argmin { all_rows ; Attendance ; 2 }
    ; Club } ; Fenwick Athletic } }
  right:
  - At 3,380, Fenwick Athletic's attendance was the second lowest.
  wrong:
  - Fenwick Athletic's second lowest attendance was 3,380.
  - Fenwick Athletic had the lowest attendance (3,380) for the second time.
  - Fenwick Athletic had the second lowest attendance, 3,380 clubs.
  - Fenwick Athletic had the second lowest attendance, after 3,380.
  - The second lowest attendance (3,380) was against Fenwick Athletic.
- table: league
  form: eq { count { filter_less { all_rows ; Founded ; 1900 } } ; 3 }
  right:
  - There are three clubs that were founded before 1900.
  wrong:
  - Three clubs were founded in 1900 or before.
  - The three clubs were all founded before 1900.
  - Three clubs were founded just before 1900.
  - Three clubs were founded each year before 1900.
  - One club was founded three years before 1900.
- table: league
  form: eq { avg { all_rows ; Losses } ; 13.3 }
  right:
  - Clubs averaged 13.3 losses.
  - On average, each club lost 13.3 games.
  wrong:
  - The average loss was by 13.3.
  - An average of 13.3 clubs had losses.
  - Each club had 13.3 losses, against the average.
  - Clubs averaged 13.3 losses per game.
  - One club averaged 13.3 losses.
- table: league
  form: eq { sum { all_rows ; Wins } ; 129 }
  right:
  - The clubs had 129 wins between them.
  wrong:
  - Each club had a total of 129 wins.
  - The total number of wins for a club was 129.
  - A total of 129 clubs had wins.
  - One club had a total of 129 wins.
  - The clubs had a total of 129 wins each.
- table: league
  form: all_greater { filter_eq { all_rows ; Region ; South } ; Wins ; 5 }
  right:
  - Every club in the South had more than 5 wins.
  wrong:
  - Every club with more than 5 wins was in the South.
  - All clubs had more than 5 wins against the South.
  - All 5 clubs in the South had more wins.
  - All clubs in the South had more than 5 wins combined.
  - In all, clubs in the South had more than 5 wins.
  - Every club was in the South and had more than 5 wins.
  - Every region in the South had more than 5 wins.
- table: league
  form: and { greater { hop { filter_eq { all_rows ; Club ; Millbrook } ; Points } ; hop { filter_eq { all_rows ; Club ;
    Brackley } ; Points } } ; and { eq { hop { filter_eq { all_rows ; Club ; Millbrook } ; Points } ; 39 } ; eq { hop {
    filter_eq { all_rows ; Club ; Brackley } ; Points } ; 10 } } }
  right:
  - Millbrook had more points than Brackley, 39 to 10.
  wrong:
  - Millbrook had more points than Brackley, 10 to 39.
  - Millbrook had 39 more points than Brackley (10).
  - Millbrook had 39 points, 10 more than Brackley.
  - Millbrook had more than 39 points, against 10 for Brackley.
  - Millbrook scored more points than Brackley when they met, 39 to 10.
  - Millbrook had more points (39) than Brackley (10), and Brackley had more points than Millbrook.
  - Millbrook had more points (39) than Brackley (10) and Millbrook (10).
- table: deliveries
  form: and { eq { hop { argmin { group_count { by_month { filter_eq { all_rows ; Vehicle type ; Van } ; Date } ; Date }
    ; Date } ; count } ; 5 } ; and { eq { hop { argmax { group_count { by_month { filter_eq { all_rows ; Vehicle type ;
    Van } ; Date } ; Date } ; Date } ; count } ; 14 } ; and { less { hop { argmin { group_count { by_month { filter_eq {
    all_rows ; Vehicle type ; Van } ; Date } ; Date } ; Date } ; count } ; hop { argmax { group_count { by_month { filter_eq
    { all_rows ; Vehicle type ; Van } ; Date } ; Date } ; Date } ; count } } ; and { eq { change { hop { argmin { group_count
    { by_month { filter_eq { all_rows ; Vehicle type ; Van } ; Date } ; Date } ; Date } ; count } ; hop { argmax { group_count
    { by_month { filter_eq { all_rows ; Vehicle type ; Van } ; Date } ; Date } ; Date } ; count } } ; 180% } ; and { eq
    { min { group_count { by_month { filter_eq { all_rows ; Vehicle type ; Van } ; Date } ; Date } ; Date } ; January 2023
    } ; and { eq { max { group_count { by_month { filter_eq { all_rows ; Vehicle type ; Van } ; Date } ; Date } ; Date }
    ; December 2024 } ; trend_up { group_count { by_month { filter_eq { all_rows ; Vehicle type ; Van } ; Date } ; Date
    } ; Date ; count } } } } } } }
  right:
  - Monthly van deliveries trended upward, from 5 in January 2023 to 14 in December 2024, a rise of 180%.
  wrong:
  - Van deliveries trended upward, from 5 in January 2023 to 14 in December 2024, up from 180%.
  - Van deliveries trended upward by 5 in January 2023 and 14 in December 2024, up 180%.
  - Van deliveries trended upward, from 5 in January 2023 to 180% in December 2024, up 14.
  - The share of van deliveries trended upward, from 5 in January 2023 to 14 in December 2024, up 180%.
  - Van deliveries trended upward, from 5 before January 2023 to 14 after December 2024, up 180%.
  - Van deliveries trended upward, from 5 to 14 in January 2023 and December 2024, up 180% on average.
  - Deliveries trended upward, from 5 in January 2023 to 14 in December 2024, up 180%, compared with Van.
  - Van deliveries trended upward, from 5 in January 2023 to 14 in December 2024, down 180%.
  - Van deliveries trended upward, from 5 in January 2023 to 14 in December 2024, and to 14 in January 2023, up 180%.
- table: deliveries
  form: and { round_eq { hop { argmin { group_sum { by_month { filter_eq { all_rows ; Vehicle type ; Van } ; Date } ; Date
    ; Revenue ($) } ; Date } ; Revenue ($) } ; 297 } ; and { round_eq { hop { argmax { group_sum { by_month { filter_eq
    { all_rows ; Vehicle type ; Van } ; Date } ; Date ; Revenue ($) } ; Date } ; Revenue ($) } ; 898 } ; and { less { hop
    { argmin { group_sum { by_month { filter_eq { all_rows ; Vehicle type ; Van } ; Date } ; Date ; Revenue ($) } ; Date
    } ; Revenue ($) } ; hop { argmax { group_sum { by_month { filter_eq { all_rows ; Vehicle type ; Van } ; Date } ; Date
    ; Revenue ($) } ; Date } ; Revenue ($) } } ; and { round_eq { ratio { hop { argmax { group_sum { by_month { filter_eq
    { all_rows ; Vehicle type ; Van } ; Date } ; Date ; Revenue ($) } ; Date } ; Revenue ($) } ; hop { argmin { group_sum
    { by_month { filter_eq { all_rows ; Vehicle type ; Van } ; Date } ; Date ; Revenue ($) } ; Date } ; Revenue ($) } }
    ; 3 } ; and { eq { min { group_sum { by_month { filter_eq { all_rows ; Vehicle type ; Van } ; Date } ; Date ; Revenue
    ($) } ; Date } ; January 2023 } ; and { eq { max { group_sum { by_month { filter_eq { all_rows ; Vehicle type ; Van
    } ; Date } ; Date ; Revenue ($) } ; Date } ; December 2024 } ; trend_up { group_sum { by_month { filter_eq { all_rows
    ; Vehicle type ; Van } ; Date } ; Date ; Revenue ($) } ; Date ; Revenue ($) } } } } } } }
  right:
  - Monthly revenue from vans trended up, tripling from about $297 in January 2023 to about $898 in December 2024.
  wrong:
  - Total van revenue trended upward, from $297 in January 2023 to $898 in December 2024, a 3% increase.
  - Total van revenue trended upward, from $297 in January 2023 to $898 in December 2024, rising 3 times in all.
  - Total van revenue trended upward over 3 months, from $297 in January 2023 to $898 in December 2024.
  - Total van revenue trended upward, from $297 in January 2023 to $898 in December 2024, 3 times the total.
  - Total van revenue trended upward, from $297 in January 2023 to $898 in December 2024, a 3-fold decrease.
- table: deliveries
  form: and { round_eq { max { group_avg { all_rows ; Vehicle type ; Travel time (min) } ; Travel time (min) } ; 36.7 }
    ; and { eq { hop { argmax { group_avg { all_rows ; Vehicle type ; Travel time (min) } ; Travel time (min) } ; Vehicle
    type } ; Van } ; and { round_eq { min { group_avg { all_rows ; Vehicle type ; Travel time (min) } ; Travel time (min)
    } ; 24.0 } ; eq { hop { argmin { group_avg { all_rows ; Vehicle type ; Travel time (min) } ; Travel time (min) } ; Vehicle
    type } ; Cargo bike } } } }
  wrong:
  - Travel time averaged 36.7 minutes for vans, 24.0 minutes longer than the shortest, cargo bikes.
  - Average travel time rose from 24.0 minutes for cargo bikes to 36.7 minutes for vans.
  - Average travel time was highest for cargo bikes (24.0 minutes) and lowest for vans (36.7 minutes).
  - Average travel time ranged from 24.0 minutes for vans and cargo bikes to 36.7 minutes.
  - Average travel time ranged from 24.0 cargo bikes to 36.7 vans.
  - Vans were the fastest, with an average travel time of 36.7 minutes, and cargo bikes the slowest, at 24.0.
- table: deliveries
  form: and { eq { hop { argmax { group_sum { all_rows ; Vehicle type ; Revenue ($) } ; Revenue ($) } ; Vehicle type } ;
    Van } ; and { round_eq { max { group_sum { all_rows ; Vehicle type ; Revenue ($) } ; Revenue ($) } ; 12076 } ; and {
    eq { hop { nth_argmax { group_sum { all_rows ; Vehicle type ; Revenue ($) } ; Revenue ($) ; 2 } ; Vehicle type } ; Cargo
    bike } ; and { round_eq { nth_max { group_sum { all_rows ; Vehicle type ; Revenue ($) } ; Revenue ($) ; 2 } ; 8422 }
    ; round_eq { share { max { group_sum { all_rows ; Vehicle type ; Revenue ($) } ; Revenue ($) } ; sum { group_sum { all_rows
    ; Vehicle type ; Revenue ($) } ; Revenue ($) } } ; 47% } } } } }
  wrong:
  - Van had the highest revenue of any delivery, $12,076 or 47% of the total, followed by Cargo bike with $8,422.
  - Van had the highest total revenue, $12,076, followed by Cargo bike with $8,422, together 47% of the total.
  - Van had the highest total revenue, $12,076, up 47%, followed by Cargo bike with $8,422.
  - Van had the highest total revenue, $12,076 or 47% of the total, after Cargo bike with $8,422.
  - Van had the highest total revenue, $12,076 or 47% of the total, including Cargo bike with $8,422.
  - Van had the highest total revenue, $12,076 or 47% of the total, of which Cargo bike had $8,422.
  - Van had the highest total revenue, $12,076 or 47% of the total, and Cargo bike had the highest, $8,422.
  - Van was the most common vehicle type, with revenue of $12,076 or 47% of the total, followed by Cargo bike with $8,422.
  - Van had the second highest total revenue, $12,076 or 47% of the total, and Cargo bike the highest, $8,422.
- table: deliveries
  form: and { eq { min { all_rows ; Revenue ($) } ; 24.31 } ; and { eq { max { all_rows ; Revenue ($) } ; 150.10 } ; round_eq
    { median { all_rows ; Revenue ($) } ; 62.98 } } }
  wrong:
  - The median revenue was $24.31, ranging from $62.98 to $150.10.
  - Revenue ranged from $24.31 to $150.10 for the median delivery, at $62.98.
  - Revenue had a low of $150.10, a high of $24.31 and a median of $62.98.
  - The lowest median revenue was $24.31 and the highest $150.10, against $62.98.
  - Revenue ranged from $24.31 to $150.10, with most at the median of $62.98.
- table: deliveries
  form: and { eq { hop { argmax { group_count { all_rows ; Vehicle type } ; count } ; Vehicle type } ; Van } ; and { eq
    { max { group_count { all_rows ; Vehicle type } ; count } ; 184 } ; and { eq { hop { nth_argmax { group_count { all_rows
    ; Vehicle type } ; count ; 2 } ; Vehicle type } ; Cargo bike } ; and { eq { nth_max { group_count { all_rows ; Vehicle
    type } ; count ; 2 } ; 127 } ; and { round_eq { share { max { group_count { all_rows ; Vehicle type } ; count } ; sum
    { group_count { all_rows ; Vehicle type } ; count } } ; 48% } ; eq { sum { group_count { all_rows ; Vehicle type } ;
    count } ; 384 } } } } } }
  wrong:
  - Van was the most common vehicle type, with 184 deliveries, or 48% of the 384 vans, followed by Cargo bike with 127.
  - Van was the most common vehicle type, with 184 of 384 deliveries (48%), followed by 127 vehicle types with Cargo bike.
  - Van was the most common vehicle type, with 184 of 384 deliveries (48%), and Cargo bike had the other 127.
  - Van was the most common vehicle type, with 184 of 384 deliveries (48%), and the rest, 127, were Cargo bike.
  - Van was the most common of 384 vehicle types, with 184 deliveries (48%), followed by Cargo bike with 127.
  - Van was the least common vehicle type, with 184 of 384 deliveries (48%), followed by Cargo bike with 127.
  - Van was the most common vehicle type, with 184 of 384 deliveries (48%), followed by Cargo bike with 127 of them each.
- table: deliveries
  form: eq { count_distinct { filter_eq { all_rows ; Late ; yes } ; Depot } ; 4 }
  right:
  - Late deliveries came from four different depots.
  wrong:
  - Four different deliveries were late at the depot.
  - There were four late deliveries per depot.
  - Each depot had four different late deliveries.
- table: deliveries
  form: eq { count { filter_less { filter_eq { all_rows ; Late ; no } ; Distance (km) ; 2 } } ; 9 }
  right:
  - Nine deliveries with a distance under 2 km were not late.
  wrong:
  - Nine late deliveries did not have a distance under 2 km.
  - Nine deliveries with a distance under 2 km were late.
  - Nine deliveries were not late by a distance of under 2 km.
  - None of the nine deliveries with a distance under 2 km were late.
  - Nine deliveries were under 2 km apart in distance and not late.
  - Nine deliveries with a total distance under 2 km were not late.
- table: league
  form: round_eq { correlation { all_rows ; Losses ; Attendance } ; -0.89 }
  wrong:
  - Clubs with more losses tended to have higher attendance (r = -0.89).
  - Clubs with the most losses had the lowest attendance (r = -0.89).
  - Attendance fell by 0.89 with losses, a negative correlation.
  - Losses and attendance both fell, with a correlation of -0.89.
  - Clubs with fewer losses tended to have lower attendance (r = -0.89).
- table: league
  form: and { eq { min { all_rows ; Points } ; 10 } ; and { eq { hop { argmin { all_rows ; Points } ; Club } ; Brackley
    } ; and { eq { max { all_rows ; Points } ; 44 } ; and { eq { hop { argmax { all_rows ; Points } ; Club } ; Harbour Town
    } ; eq { median { all_rows ; Points } ; 28 } } } } }
  wrong:
  - Points ranged from 10 (Harbour Town) to 44 (Brackley), with a median of 28.
  - Points ranged from 10 for Brackley to 44, with a median of 28 for Harbour Town.
  - Points ranged from 10 clubs (Brackley) to 44 (Harbour Town), with a median of 28.
  - Brackley had a median of 28 points, ranging from 10 to 44 for Harbour Town.
- table: league
  form: most_eq { all_rows ; Region ; North }
  wrong:
  - The North is the region of most of the regions.
  - Most of the North region is clubs.
  - Most clubs in the North region are listed.
  - The most clubs were in the North region, and most were not.
  - Most clubs played against the North region.
- table: league
  form: most_less { all_rows ; Founded ; 1950 }
  wrong:
  - Most clubs founded before 1950 are in the table.
  - The clubs were founded at most before 1950.
  - Most of the 1950 clubs were founded before.
  - Most clubs were founded in or before 1950.
- table: league
  form: and { eq { hop { argmax { all_rows ; Losses } ; Club } ; Brackley } ; and { eq { max { all_rows ; Losses } ; 22
    } ; and { eq { hop { nth_argmax { all_rows ; Losses ; 2 } ; Club } ; Fenwick Athletic } ; and { eq { nth_max { all_rows
    ; Losses ; 2 } ; 20 } ; and { eq { hop { nth_argmax { all_rows ; Losses ; 3 } ; Club } ; Northolm } ; eq { nth_max {
    all_rows ; Losses ; 3 } ; 18 } } } } } }
  wrong:
  - Brackley had the most losses (22), followed by Fenwick Athletic (20) and Northolm (18) with the most.
  - Brackley had the most losses (22), to Fenwick Athletic (20) and Northolm (18).
  - Brackley had the most losses (22), followed by Fenwick Athletic and Northolm with 20 and 18 combined.
  - Brackley had the most losses (22), ahead of Northolm (20) and Fenwick Athletic (18).
  - Brackley had the best record in losses (22), followed by Fenwick Athletic (20) and Northolm (18).
  - Brackley had the most losses (22), behind Fenwick Athletic (20) and Northolm (18).
- table: league
  form: and { eq { max { filter_eq { all_rows ; Region ; South } ; Attendance } ; 9,150 } ; eq { hop { argmax { filter_eq
    { all_rows ; Region ; South } ; Attendance } ; Club } ; Millbrook } }
  right:
  - Among clubs in the South, Millbrook had the highest attendance, 9,150.
  wrong:
  - Millbrook, in the South region, had the highest attendance of any club, 9,150.
  - The club with the highest attendance, 9,150, was Millbrook, which is in the South.
  - The South was the region with the highest attendance, 9,150 at Millbrook.
  - The South had the highest attendance, 9,150, followed by Millbrook.
  - Millbrook had the highest attendance overall (9,150) and was in the South.
  - Outside the South, Millbrook had the highest attendance, 9,150.
