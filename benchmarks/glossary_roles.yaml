# The columns of tables/valid by role: the first 30 of each table, with headers cut to 50 characters.
# Model-labelled from the headers and cells, by the definitions in docs/glossary.md, before the inference was run on them.
# The tables are FiveThirtyEight's (CC BY 4.0) and Plotly's (MIT).
538-ahca-polls__ahca_polls.csv:
  time: [Start, End]
  category: [Pollster]
  measure: [Favor, Oppose]
  ignore: [Url]
  text: [Text]
538-alcohol-consumption__drinks.csv:
  label: [country]
  measure: [beer_servings, spirit_servings, wine_servings, total_litres_of_pure_alcohol]
538-antiquities-act__actions_under_antiquities_act.csv:
  category: [current_name, states, original_name, current_agency, action, pres_or_congress]
  time: [date, year]
  measure: [acres_affected]
538-bachelorette__bachelorette.csv:
  category: [SHOW, SEASON, ELIMINATION-1, ELIMINATION-2, ELIMINATION-3, ELIMINATION-4, ELIMINATION-5, ELIMINATION-6, ELIMINATION-7,
    ELIMINATION-8, ELIMINATION-9, ELIMINATION-10, DATES-1, DATES-2, DATES-3, DATES-4, DATES-5, DATES-6, DATES-7, DATES-8,
    DATES-9, DATES-10]
  identifier: [CONTESTANT]
538-bob-ross__elements-by-episode.csv:
  identifier: [EPISODE]
  label: [TITLE]
  flag: [APPLE_FRAME, AURORA_BOREALIS, BARN, BEACH, BOAT, BRIDGE, BUILDING, BUSHES, CABIN, CACTUS, CIRCLE_FRAME, CIRRUS,
    CLIFF, CLOUDS, CONIFER, CUMULUS, DECIDUOUS, DIANE_ANDRE, DOCK, DOUBLE_OVAL_FRAME, FARM, FENCE, FIRE, FLORIDA_FRAME,
    FLOWERS, FOG, FRAMED, GRASS]
538-candy-power-ranking__candy-data.csv:
  label: [competitorname]
  flag: [chocolate, fruity, caramel, peanutyalmondy, nougat, crispedricewafer, hard, bar, pluribus]
  measure: [sugarpercent, pricepercent, winpercent]
538-cousin-marriage__cousin-marriage-data.csv:
  label: [Country]
  measure: [Percent]
538-election-deniers__fivethirtyeight_election_deniers.csv:
  label: [Candidate]
  flag: [Incumbent]
  category: [State, Office, District, Stance, Source]
  ignore: [URL]
  text: [Note]
538-fight-songs__fight-songs.csv:
  label: [school, song_name]
  category: [conference, writers]
  time: [year]
  flag: [student_writer, official_song, contest, fight, victory, win_won, victory_win_won, rah, nonsense, colors, men,
    opponents, spelling]
  measure: [bpm, sec_duration, number_fights, trope_count]
  identifier: [spotify_id]
538-impeachment-polls__impeachment_polls.csv:
  time: [Start, End]
  category: [Pollster, Sponsor, Pop, Category]
  measure: [SampleSize, 'Yes', 'No', Unsure, Rep Sample, Rep Yes, Rep No, Dem Sample, Dem Yes, Dem No, Ind Sample, Ind
      Yes, Ind No]
  flag: [tracking, 'Include?']
  text: [Text, Notes]
  ignore: [URL]
538-librarians__librarians-by-msa.csv:
  category: [prim_state]
  label: [area_name]
  measure: [tot_emp, emp_prse, jobs_1000, loc_quotient]
538-mad-men__performer-scores.csv:
  label: [Performer]
  measure: [Score per year, Total score]
  category: [Show]
538-nfl-ticket-prices__2014-average-ticket-price.csv:
  label: [Event]
  category: [Division]
  measure: ['Avg TP, $']
538-off-year-turnout-2023__Pennsylvania_turnout_2023.csv:
  label: [NAME]
  measure: [2023 votes, 2021 votes, 2019 votes, 2017 votes, 2015 votes, 2013 votes, 2011 votes, pop_total_estimate_18to22,
    cvap_estimate_18to22, cvap_estimate_13to17, cvap_estimate_08to12, 2023 cvap_turnout, Change in % turnout from 2021,
    2021 cvap_turnout, 2019 cvap_turnout, 2017 cvap_turnout, 2015 cvap_turnout, 2013 cvap_turnout, 2011 cvap_turnout,
    2009 cvap_turnout, Biden margin 2020, POPPCT_URB_20, age_median_estimate_18to22, white_pct_18to22, black_pct_18to22,
    hisp_lat_pct_18to22, asian_pct_18to22, nh_pi_pct_18to22, ai_an_pct_18to22]
538-political-elasticity-scores__elasticity-by-district.csv:
  label: [district]
  measure: [elasticity]
538-rare-pepes__pepecash_prices.csv:
  time: [Timestamp]
  measure: [Price]
538-redlining__metro-grades.csv:
  category: [metro_area, holc_grade]
  measure: [white_pop, black_pop, hisp_pop, asian_pop, other_pop, total_pop, pct_white, pct_black, pct_hisp, pct_asian,
    pct_other, lq_white, lq_black, lq_hisp, lq_asian, lq_other, surr_area_white_pop, surr_area_black_pop, surr_area_hisp_pop,
    surr_area_asian_pop, surr_area_other_pop, surr_area_pct_white, surr_area_pct_black, surr_area_pct_hisp, surr_area_pct_asian,
    surr_area_pct_other]
538-steak-survey__steak-risk-survey.csv:
  identifier: [RespondentID]
  category: ['Consider the following hypothetical situations: <b', 'How do you like your steak prepared?', Gender, Age,
    Household Income, Education, Location (Census Region)]
  flag: ['Do you ever smoke cigarettes?', 'Do you ever drink alcohol?', 'Do you ever gamble?', 'Have you ever been skydiving?',
    'Do you ever drive above the speed limit?', 'Have you ever cheated on your significant other?', 'Do you eat steak?']
538-tenth-circuit__tenth-circuit.csv:
  category: [Title, Issue, Judge1, Judge2, Judge3, Category]
  time: [Date]
  identifier: [Federal Reporter Citation, Westlaw Citation]
  measure: [Weight]
  flag: [Vote1, Vote2, Vote3]
538-trump-lawsuits__trump-lawsuits.csv:
  identifier: [docketNumber, docketOrig]
  time: [dateFiled]
  label: [caseName]
  category: [plaintiff, defendant, currentLocation, previousLocation, jurisdiction, judge, nature, TrumpCategory, capacity,
    type, issue, status]
538-trump-news__trump_news_data.csv:
  time: [date]
  category: [major_category, detail]
plotly-2011_us_ag_exports.csv:
  identifier: [code]
  label: [state]
  category: [category]
  measure: [total exports, beef, pork, poultry, dairy, fruits fresh, fruits proc, total fruits, veggies fresh, veggies
      proc, total veggies, corn, wheat, cotton]
plotly-2015_Instant_Noodle_Consumption_Around_the_World.csv:
  label: [Location]
  measure: [Servings]
plotly-Consumer_Complaints.csv:
  label: [Company]
  measure: [Bank account or service, Credit card, Mortgage]
plotly-Nominal_and_Real_Fed_Funds_Rate.csv:
  time: [DATE]
  measure: [DFF, CPIAUCSL, Real Fed Funds]
  flag: [USRECM]
plotly-cost_output_defective.csv:
  time: [date]
  measure: [cost, output, defective]
plotly-dot-plot-with-excel.csv:
  label: [School, School 2]
  measure: [Women, Men, gap]
plotly-election.csv:
  label: [district]
  measure: [Coderre, Bergeron, Joly, total]
  category: [winner, result]
  identifier: [district_id]
plotly-european_leaders.csv:
  identifier: ['']
  category: [pm_name, country_name, party_name_english, left_right]
  time: [stint_start, stint_end, median_x]
  measure: [vert_min, vert_max, median_y, size]
plotly-hofstede-cultural-dimensions.csv:
  identifier: [ctr]
  label: [country]
  measure: [pdi, idv, mas, uai, ltowvs, ivr]
plotly-monthly-milk-production-pounds.csv:
  time: [Month]
  measure: [Monthly milk production (pounds per cow)]
plotly-school_earnings.csv:
  label: [School]
  measure: [Women, Men, Gap]
plotly-tesla-stock-price.csv:
  time: [date]
  measure: [close, volume, open, high, low]
